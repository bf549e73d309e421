"""Which languages each member reads, and so which posts the queue gives them."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone

from annotation import language_mix, languages, settling
from annotation.languages import UNKNOWN
from annotation.models import Member, Project, Role
from jobs import service as jobs
from jobs.problem import Problem

MOST_LANGUAGES = 30


@transaction.atomic
def declare(member: Member, typed: Iterable[str]) -> None:
    """By names or codes. With none, the member is given posts in any language."""
    codes = sorted({languages.typed(each) for each in typed} - {UNKNOWN})
    if len(codes) > MOST_LANGUAGES:
        raise Problem(f"Choose at most {MOST_LANGUAGES} languages, or none to get them all.")
    settling.lock(member.project)
    member.languages = codes
    member.save(update_fields=["languages"])
    if codes:
        held = member.project.queue.filter(holder=member.user)
        held.exclude(wording__language__in=[*codes, UNKNOWN]).update(holder=None, held_until=None)
    jobs.announce("labels changed", member.project_id)


def preferences(member: Member) -> list[list[str]]:
    """The languages of the posts that a member gets, in the order that they are looked for.

    An empty list is any language. Most posts of unknown language are in the project's commonest,
    so someone who does not read that gets them last: they would crowd out the posts that only this
    person can label.
    """
    if not member.languages:
        return [[]]
    if next(iter(language_mix.counts(member.project)), UNKNOWN) in member.languages:
        return [[*member.languages, UNKNOWN]]
    return [member.languages, [UNKNOWN]]


def at_work(project: Project) -> set[tuple[str, ...]]:
    """The first preference of each person who holds a post now. An empty one is any language."""
    holders = project.queue.filter(held_until__gte=timezone.now()).values("holder")
    return {tuple(preferences(each)[0]) for each in project.members.filter(user__in=holders)}


def wanted_now(project: Project) -> list[str]:
    """The languages that are worth a place in the queue, or none if all are.

    Posts that nobody at work can read stay unlabelled, and would come to fill it.
    """
    groups = at_work(project)
    return sorted(set().union(*groups)) if all(groups) else []


def annotators(project: Project) -> list[Member]:
    members = project.members.filter(removed=False).exclude(role=Role.VIEWER)
    return list(members.select_related("user").order_by("user__username"))
