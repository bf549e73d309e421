"""Waitress, which refuses a request that is too large before Django sees it."""

import socket

import orjson
import waitress
from django.conf import settings
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask
from waitress.utilities import RequestEntityTooLarge

from annotation.reading import limits
from tocsin.warming import warm_up
from tocsin.wsgi import application

THREADS = 8
TOO_LARGE = (
    f"An upload may have {limits.UPLOAD_BYTES // limits.GB} GB, so nothing was stored. Zip the "
    "file or split it, or bring it in on the server with `tocsin import`, or for a model "
    "`tocsin model import`."
)


class _Explained(RequestEntityTooLarge):
    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        """In the shape of the API's errors. Pages refuse such a file before they send it."""
        headers = [("Content-Type", "application/json")]
        return f"{self.code} {self.reason}", headers, orjson.dumps({"detail": self.body})


class _Refusal(ErrorTask):
    def execute(self) -> None:
        if isinstance(self.request.error, RequestEntityTooLarge):
            self.request.error = _Explained(TOO_LARGE)
        super().execute()


def serve(listener: socket.socket) -> None:
    warm_up()
    HTTPChannel.error_task_class = _Refusal
    waitress.serve(
        application,
        sockets=[listener],
        threads=THREADS,
        connection_limit=500,
        max_request_body_size=limits.REQUEST_BYTES,
        ident="Tocsin",
        **settings.WAITRESS_OPTIONS,
    )
