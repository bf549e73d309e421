"""Log lines that say whose request failed, and that hold no secret."""

import logging
import os
import re

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

_SECRETS = re.compile(
    r"""
    ( (?:/|%2F) (?:sign-in|join) (?:/|%2F) ) [\w-]{20,}  # a link, also as another's `next`
    | ( \bBearer\ ) [^\s'"]+
    | ( ://[^\s/:@]*: ) [^\s/]+ (?=@)  # the password in a database's or a broker's address
    """,
    re.VERBOSE,
)


class Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        line = super().formatMessage(record)
        request = getattr(record, "request", None)
        if isinstance(request, HttpRequest):
            # Only a user who is known already: the failure may be the database's.
            user = vars(request).get("user")
            if isinstance(user, SimpleLazyObject):
                user = vars(request).get("_cached_user")
            who = f"{user} at " if user else ""
            line += f" ({request.method} by {who}{request.META.get('REMOTE_ADDR')})"
        return line

    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub(r"\1\2\3[hidden]", super().format(record))


# Below WARNING these write out addresses, headers or messages, which hold secrets and posts.
_TALKATIVE = ["httpx2", "httpcore2", "websockets", "urllib3", "authlib"]
# And these repeat, for every job, what `jobs.runner` says better.
_REPETITIVE = ["celery", "kombu", "filelock", "asyncio"]
_LEVEL = os.environ.get("TOCSIN_LOG", "").upper() or "WARNING"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": Formatter, "format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": _LEVEL},
    "loggers": {
        **{name: {"level": "WARNING"} for name in _TALKATIVE + _REPETITIVE},
        # Django's own handlers would write the line again, with its secrets.
        "django": {"handlers": []},
        "django.server": {"handlers": [], "propagate": True},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
