"""Signing in through an OpenID Connect provider, where the operator has named one."""

import logging
from functools import cache
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from annotation import identities, team
from frontend import door
from frontend.pages import PageRequest, page
from jobs.problem import Problem

log = logging.getLogger(__name__)

_ERRAND = "oidc_errand"  # in the session: what the person set out to do


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    """For htmx: the content security policy lets no form lead to another site."""
    provider = _provider()
    back = request.build_absolute_uri(reverse("oidc-back"))
    try:
        away = provider.authorize_redirect(request, back)
    except Exception as error:  # the network's, the library's and the JSON's share no base class
        messages.error(request, _failure(error))
        return HttpResponseClientRefresh()
    request.session[_ERRAND] = {
        "user": request.user.pk,
        "invitation": request.POST.get("invitation", ""),
        "next": request.POST.get("next", ""),
    }
    return HttpResponseClientRedirect(away.url)


@never_cache
@require_GET
def back(request: HttpRequest) -> HttpResponse:
    provider, errand = _provider(), request.session.pop(_ERRAND, None)
    try:
        if errand is None or errand["user"] != request.user.pk:
            raise Problem("That sign-in did not start in this browser. Try again.")
        claims = _claims(provider, request)
        if isinstance(request.user, User):
            identities.link(request.user, claims["iss"], claims["sub"])
            messages.success(request, f"You can now sign in with {settings.OIDC_NAME}.")
            return redirect("account")
        if errand["invitation"]:
            return _join(request, claims, errand["invitation"])
        if not (user := identities.user_of(claims["iss"], claims["sub"])):
            raise Problem(
                "That account is not known here. Open your invitation, or sign in another way "
                "and connect it on your account page."
            )
        ours = url_has_allowed_host_and_scheme(errand["next"], None) and errand["next"][0] == "/"
        return door.let_in(request, user, redirect(errand["next"] if ours else "projects"))
    except Problem as problem:
        messages.error(request, str(problem))
        return redirect("account" if request.user.is_authenticated else "sign-in")


@require_POST
@page
def disconnect(request: PageRequest) -> HttpResponse:
    identities.unlink(request.user)
    messages.success(request, "That account no longer signs you in.")
    return redirect("account")


def _join(request: HttpRequest, claims: dict[str, Any], secret: str) -> HttpResponse:
    """Anyone may have an account with the provider, so only an invitation makes one here."""
    invitation, account = team.invitation(secret), (claims["iss"], claims["sub"])
    name = claims.get("preferred_username") or claims.get("name") or ""
    with transaction.atomic():
        user = identities.user_of(*account) or identities.new_user(*account, str(name))
        member = team.join(invitation, user)
    return door.let_in(request, user, door.first_page(member))


def _claims(provider: Any, request: HttpRequest) -> dict[str, Any]:
    """Those of the ID token, whose signature, issuer, audience, time and nonce Authlib checks."""
    ours = {"aud": {"essential": True, "value": settings.OIDC_CLIENT_ID}}
    try:
        claims = provider.authorize_access_token(request, claims_options=ours)["userinfo"]
        if not 0 < len(claims["sub"]) <= 255:
            raise ValueError("its id for the account is empty or too long")
    except Exception as error:
        raise Problem(_failure(error)) from error
    return claims


def _failure(error: Exception) -> str:
    log.warning("Signing in with %s failed: %.300r", settings.OIDC_ISSUER, error)
    return f"{settings.OIDC_NAME} did not sign you in. Try again, or ask your manager for a link."


def _provider() -> Any:
    if not settings.OIDC_ISSUER:
        raise Http404("This server has no such sign-in.")
    return _client(settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET)


@cache
def _client(issuer: str, client_id: str, client_secret: str) -> Any:
    from authlib.integrations.django_client import OAuth  # slow, and most servers never need it

    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=client_secret,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile",
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )
