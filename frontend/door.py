"""What every way in shares: how often it may be tried, and what follows when it works.

No limit is common to the whole team. A browser that has signed in before has an allowance of its
own, which nobody else can spend (OWASP's "device cookie"), and a right link is never refused.
"""

import logging
import secrets
from contextlib import suppress
from functools import wraps
from ipaddress import IPv6Address, ip_network
from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotation import throttle
from annotation.models import Member, Role
from annotation.throttle import Allowance
from frontend.pages import View
from jobs.problem import Problem

log = logging.getLogger(__name__)

# In `throttle.MINUTES`. An address may be a whole office's.
MOST_GUESSES = 10  # of one name's password, by one browser or address
MOST_FOR_A_NAME = 50
MOST_BY_AN_ADDRESS = 100
MOST_WRONG_LINKS = 30
MOST_JOININGS = 200  # with one invitation, by one address

_KNOWN = "tocsin_known"
_KNOWN_FOR = 365 * 24 * 3600  # seconds


def address(request: HttpRequest) -> str:
    """One IPv6 subscriber has a whole network of addresses."""
    peer = request.META.get("REMOTE_ADDR", "")
    with suppress(ValueError):
        return str(IPv6Address(peer).ipv4_mapped or ip_network((peer, 64), strict=False))
    return peer


def guesses(request: HttpRequest, username: str) -> list[Allowance]:
    known = request.get_signed_cookie(_KNOWN, "", max_age=_KNOWN_FOR) or ""
    if known and known.partition(":")[2] == _tag(username):
        return [Allowance(f"browser {known}", MOST_GUESSES)]
    return [
        Allowance(f"guesses {address(request)} {username}", MOST_GUESSES),
        Allowance(f"name {username}", MOST_FOR_A_NAME),
        Allowance(f"address {address(request)}", MOST_BY_AN_ADDRESS),
    ]


def joinings(request: HttpRequest, secret: str) -> list[Allowance]:
    return [Allowance(f"joinings {address(request)} {secret}", MOST_JOININGS)]


def count_wrong_link(request: HttpRequest) -> None:
    throttle.spend([Allowance(f"links {address(request)}", MOST_WRONG_LINKS)])


def throttled(view: View) -> View:
    """Answers for a view that has spent its allowance."""

    @wraps(view)
    def answering(request: HttpRequest, **route: Any) -> HttpResponseBase:
        try:
            return view(request, **route)
        except throttle.TooMany as refusal:
            log.warning("Too many tries at %a", request.path[:100], extra={"request": request})
            response = render(request, "frontend/too_many.html", {"cause": refusal}, status=429)
            response["Retry-After"] = throttle.MINUTES * 60
            return response

    return answering


def let_in(request: HttpRequest, user: User, response: HttpResponse) -> HttpResponse:
    if not user.is_active:
        raise Problem("This account has been switched off.")
    login(request, user)
    log.info("Signed in", extra={"request": request})
    response.set_signed_cookie(
        _KNOWN,
        f"{secrets.token_hex(16)}:{_tag(user.username)}",
        max_age=_KNOWN_FOR,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def first_page(member: Member) -> HttpResponse:
    return redirect("annotate" if member.role == Role.ANNOTATOR else "home", member.project.slug)


def _tag(username: str) -> str:
    """A cookie can't hold every letter that a name can."""
    return username.encode().hex()
