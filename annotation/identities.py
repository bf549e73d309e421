"""Accounts at an OpenID Connect provider, and the users that they sign in as.

Only the provider's own id for a person counts. A name or an e-mail address is whatever its owner
typed there, so neither ever leads to an existing user.
"""

import re
from itertools import count

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from annotation import accounts
from annotation.models import Identity
from jobs.problem import Problem


def user_of(issuer: str, subject: str) -> User | None:
    return User.objects.filter(identities__issuer=issuer, identities__subject=subject).first()


def link(user: User, issuer: str, subject: str) -> None:
    try:
        with transaction.atomic():
            Identity.objects.update_or_create(
                user=user, issuer=issuer, defaults={"subject": subject}
            )
    except IntegrityError:
        raise Problem("That account already signs someone else in here.") from None


def unlink(user: User) -> None:
    user.identities.all().delete()


@transaction.atomic
def new_user(issuer: str, subject: str, name: str) -> User:
    """Named as the provider suggests, with a number if that name is taken. It has no password."""
    plain = accounts.username_of(User.normalize_username(name.partition("@")[0]))
    stem = re.sub(r"[^\w.+-]", "", plain)[:100] or "volunteer"
    names = (f"{stem}{number}" if number > 1 else stem for number in count(1))
    free = next(each for each in names if not User.objects.filter(username__iexact=each).exists())
    user = User.objects.create_user(free)
    link(user, issuer, subject)
    return user
