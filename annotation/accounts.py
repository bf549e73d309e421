"""Signing in without a mail server: one-time links and API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from annotation.models import ApiToken, SignInLink
from jobs.problem import Problem

LINK_LIFETIME = timedelta(hours=24)


def new_secret() -> tuple[str, str]:
    """A secret to show once, and the digest to keep."""
    secret = secrets.token_urlsafe(24)
    return secret, digest_of(secret)


def digest_of(secret: str) -> str:
    # A fast hash is enough for 192 random bits.
    return hashlib.sha256(secret.encode()).hexdigest()


def username_of(typed: str) -> str:
    """People type their name with spaces, which a username can't have."""
    return ".".join(typed.split())


def owner() -> User:
    """Whoever runs this Tocsin: the first superuser, made with no password if there is none."""
    if first := User.objects.filter(is_superuser=True).order_by("pk").first():
        return first
    return User.objects.create_superuser("owner")


def named(username: str | None) -> User:
    """The user with this name, or the owner when there is no name."""
    if username is None:
        return owner()
    if user := User.objects.filter(username__iexact=username).first():
        return user
    known = ", ".join(User.objects.values_list("username", flat=True)[:20])
    raise Problem(f"There is no user “{username}”. The users are: {known or 'none yet'}.")


def sign_in_link(user: User, site: str) -> str:
    secret, digest = new_secret()
    now = timezone.now()
    SignInLink.objects.filter(expires_at__lt=now).delete()
    SignInLink.objects.create(user=user, digest=digest, expires_at=now + LINK_LIFETIME)
    return f"{site.rstrip('/')}/sign-in/{secret}/"


def redeem(secret: str) -> User:
    """Use up a sign-in link."""
    links = SignInLink.objects.filter(digest=digest_of(secret), expires_at__gte=timezone.now())
    link = links.filter(user__is_active=True).select_related("user").first()
    # Of two requests at once, only one deletes the row.
    if link is None or not links.delete()[0]:
        raise Problem(
            "This sign-in link has been used or has expired. Ask your manager for another, or "
            "run `tocsin login-link` on the machine that serves Tocsin."
        )
    return link.user


def new_api_token(user: User, name: str) -> str:
    secret, digest = new_secret()
    ApiToken.objects.create(user=user, name=name[:100], digest=digest)
    return secret


def api_user(secret: str) -> User | None:
    return User.objects.filter(api_tokens__digest=digest_of(secret), is_active=True).first()


def revoke_api_token(user: User, token_id: int) -> None:
    ApiToken.objects.filter(user=user, pk=token_id).delete()


def set_password(user: User, password: str) -> None:
    """Sign-in links that are still unused would be a way around the new password, so they end."""
    user.set_password(password)
    user.save(update_fields=["password"])
    SignInLink.objects.filter(user=user).delete()
