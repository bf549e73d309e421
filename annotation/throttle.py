"""Counts attempts to get in. The counts are in the database, which every web process shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.models import Attempts
from jobs.problem import Problem

MINUTES = 5


class TooMany(Problem):
    pass


@dataclass(frozen=True)
class Allowance:
    """So many attempts by one party, in the minutes that follow its first."""

    party: str
    most: int

    @property
    def key(self) -> str:
        # Keyed, as people type their password into the field for their name.
        return salted_hmac(__name__, self.party, algorithm="sha256").hexdigest()


def spend(allowances: Sequence[Allowance]) -> None:
    """Take one attempt from each, or from none.

    This comes before the attempt, so that many at once can't all pass while the first is checked.
    """
    now = timezone.now()
    Attempts.objects.filter(since__lt=now - timedelta(minutes=MINUTES)).delete()
    with transaction.atomic():
        for allowance in sorted(allowances, key=lambda each: each.key):  # one order of locks
            Attempts.objects.get_or_create(key=allowance.key, defaults={"since": now})
            left = Attempts.objects.filter(key=allowance.key, count__lt=allowance.most)
            if not left.update(count=F("count") + 1):
                raise TooMany(
                    f"That was too many tries. Wait {MINUTES} minutes, or ask for a new link."
                )


def give_back(allowances: Sequence[Allowance]) -> None:
    """An attempt that succeeded costs nothing. It does not make up for those that failed."""
    for allowance in allowances:
        Attempts.objects.filter(key=allowance.key, count__gt=0).update(count=F("count") - 1)
