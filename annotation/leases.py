"""Hands the queue's posts to people, so that no opinion is asked for twice."""

import itertools
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import prepared, queue, readers, settling, words
from annotation.languages import UNKNOWN
from annotation.models import Annotation, Label, Member, Post, Project, QueueItem
from annotation.words import Span
from jobs import service as jobs

LEASE = timedelta(minutes=10)
RENEWED_AFTER = timedelta(minutes=1)  # and no sooner, which spares most saves three writes
RANDOM_BATCH = 30


@dataclass(frozen=True)
class Card:
    """A post as an annotator gets it."""

    post: Post
    reason: str
    wants_rationale: bool
    suggestion: queue.Suggestion | None

    @property
    def suggested_spans(self) -> list[Span] | None:
        if self.suggestion is None or self.suggestion.rationale is None:
            return None
        return words.spans_of(self.post.text, self.suggestion.rationale)


@dataclass(frozen=True)
class Hand:
    """The posts that a person holds, in order. With none, `state` says why."""

    cards: list[Card]
    state: Literal["ready", "held", "done", "empty"]


@transaction.atomic(savepoint=False)
def take(member: Member, count: int = 1) -> Hand:
    """Renew this person's leases, and add posts until they hold `count`."""
    project, user = member.project, member.user
    settling.lock(project)
    now = timezone.now()
    # Each lease ends a moment after the one before, which keeps them in the order they were seen.
    ends = (now + LEASE + timedelta(microseconds=turn) for turn in itertools.count())
    held = _held(project, user)
    if held and now + LEASE - RENEWED_AFTER > (held[0].held_until or now):
        for item in held:
            _lease(item.pk, user, next(ends))
    while len(held) < count:
        found = _next(member, now)
        if not found:
            break
        _lease(found[0].pk, user, next(ends))
        held += found
    if held:
        return Hand([_card(project, *each) for each in enumerate(held[:count])], "ready")
    if not project.tally.posts:
        return Hand([], "empty")
    wanted = _open_to(project, user)
    if member.languages:
        wanted = wanted.filter(wording__language__in=[*member.languages, UNKNOWN])
    return Hand([], "held" if wanted.exists() else "done")


def take_back(member: Member, post: Post) -> None:
    """Someone who undoes an answer is about to give another, so the post is theirs, and first."""
    items = QueueItem.objects.filter(wording=post.wording_id)
    free = items.filter(holder=None).order_by("slot").last()
    if free and not items.filter(holder=member.user).exists():
        _lease(free.pk, member.user, timezone.now() + LEASE / 2)


def release(member: Member) -> None:
    member.project.queue.filter(holder=member.user).update(holder=None, held_until=None)


def suggestion(project: Project, item: QueueItem) -> queue.Suggestion | None:
    """What the model suggests for this item, if a person may see it."""
    if not item.suggested_classes or not project.suggestions or item.wording.held_out:
        return None
    return queue.Suggestion(
        item.suggested_classes,
        item.suggested_rationale,
        item.confidence,
        item.suggested_by,
        item.suggested_priority if project.priorities else "",
    )


def _card(project: Project, ahead: int, item: QueueItem) -> Card:
    """`ahead` is how many posts this person will answer first, each maybe with a rationale."""
    spent = project.rationale_count is not None and queue.budget(project).left <= ahead
    wants_rationale = item.wants_rationale and not spent
    item.post.wording = item.wording
    return Card(item.post, item.reason, wants_rationale, suggestion(project, item))


def _next(member: Member, now: datetime) -> list[QueueItem]:
    """The first free item that this person can read, if there is one."""

    def first(codes: list[str]) -> list[QueueItem]:
        who = (member.project, member.user, now)
        return _first_free_in(*who, codes) if codes else _first_free(*who)

    for codes in readers.preferences(member):
        found = first(codes)
        if not found and _add_random_posts(member, codes):
            found = first(codes)
        if found:
            return found
    return []


def _answered_by(user: User, wording: str) -> Exists:
    own = Annotation.objects.filter(annotator=user, current=True)
    return Exists(own.filter(wording=OuterRef(wording)))


def _open_to(project: Project, user: User) -> QuerySet[QueueItem]:
    # An import may have labelled a post since it was picked.
    labelled = Exists(Label.objects.filter(pk=OuterRef("wording")))
    items = QueueItem.objects.filter(project=project)
    return items.filter(Q(pinned=True) | ~labelled, ~_answered_by(user, "wording"))


@prepared.rows
def _held(project: Project, user: User) -> QuerySet[QueueItem]:
    items = QueueItem.objects.filter(project=project, holder=user)
    return items.select_related("post", "wording").order_by("held_until", "pk")


def _free(project: Project, user: User, now: datetime) -> QuerySet[QueueItem]:
    in_hand = Exists(QueueItem.objects.filter(wording=OuterRef("wording"), holder=user))
    free = _open_to(project, user).filter(Q(holder=None) | Q(held_until__lt=now), ~in_hand)
    return free.select_related("post", "wording").order_by("rank", "pk")


@prepared.rows
def _first_free(project: Project, user: User, now: datetime) -> QuerySet[QueueItem]:
    return _free(project, user, now)[:1]


@prepared.rows
def _first_free_in(
    project: Project, user: User, now: datetime, codes: list[str]
) -> QuerySet[QueueItem]:
    return _free(project, user, now).filter(wording__language__in=codes)[:1]


@prepared.change
def _lease(item_id: int, user: User, until: datetime) -> None:
    QueueItem.objects.filter(pk=item_id).update(holder=user, held_until=until)


def _add_random_posts(member: Member, codes: list[str]) -> bool:
    """Keep people working before the first refit, and when they outrun the workers."""
    project = member.project
    pool = queue.unqueued(project).filter(~_answered_by(member.user, "pk"))
    picks = [
        queue.Pick(each.pk, queue.HELD_OUT_REASON if each.held_out else queue.RANDOM_REASON)
        for each in queue.at_random([pool], codes, RANDOM_BATCH)
    ]
    if picks:
        queue.append(project, picks)
        jobs.announce("labels changed", project.pk)
    return bool(picks)
