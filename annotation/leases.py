"""Hands the queue's posts to people, so that no opinion is asked for twice."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import queue, settling, words
from annotation.models import Annotation, Label, Member, Post, Project, QueueItem
from annotation.words import Span
from jobs import service as jobs

LEASE = timedelta(minutes=10)
RANDOM_BATCH = 10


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
    project = member.project
    settling.lock(project)
    now = timezone.now()
    loaded = project.queue.select_related("post", "wording")
    held = list(loaded.filter(holder=member.user).order_by("held_until", "pk")[:count])
    while len(held) < count:
        free = _open_to(member, loaded).exclude(wording__in=[item.wording_id for item in held])
        free = free.filter(Q(holder=None) | Q(held_until__lt=now)).order_by("rank", "pk")
        item = free.first()
        if item is None and _add_random_posts(member):
            item = free.first()
        if item is None:
            break
        held.append(item)
    # Each lease ends a moment after the one before, which keeps them in the order they were seen.
    for position, item in enumerate(held):
        until = now + LEASE + timedelta(milliseconds=position)
        QueueItem.objects.filter(pk=item.pk).update(holder=member.user, held_until=until)
    if held:
        return Hand([card(project, item, ahead) for ahead, item in enumerate(held)], "ready")
    if not project.tally.posts:
        return Hand([], "empty")
    return Hand([], "held" if _open_to(member, project.queue.all()).exists() else "done")


def release(member: Member) -> None:
    member.project.queue.filter(holder=member.user).update(holder=None, held_until=None)


def card(project: Project, item: QueueItem, ahead: int = 0) -> Card:
    """`ahead` is how many posts this person will answer first, each maybe with a rationale."""
    spent = project.rationale_count is not None and queue.budget(project).left <= ahead
    wants_rationale = item.wants_rationale and not spent
    suggestion = None
    if item.suggested_classes and project.suggestions and not item.wording.held_out:
        rationale = item.suggested_rationale if wants_rationale else None
        suggestion = queue.Suggestion(
            item.suggested_classes, rationale, item.confidence, item.suggested_by
        )
    return Card(item.post, item.reason, wants_rationale, suggestion)


def _answered_by(member: Member, wording: str) -> Exists:
    own = Annotation.objects.filter(annotator=member.user, current=True)
    return Exists(own.filter(wording=OuterRef(wording)))


def _open_to(member: Member, items: QuerySet[QueueItem]) -> QuerySet[QueueItem]:
    # An import may have labelled a post since it was picked.
    labelled = Exists(Label.objects.filter(pk=OuterRef("wording")))
    return items.filter(Q(pinned=True) | ~labelled, ~_answered_by(member, "wording"))


def _add_random_posts(member: Member) -> bool:
    """Keep people working before the first refit, and when they outrun the workers."""
    project = member.project
    pool = queue.unqueued(project).filter(~_answered_by(member, "pk")).order_by("digest")
    picks = [
        queue.Pick(each.pk, queue.HELD_OUT_REASON if each.held_out else queue.RANDOM_REASON)
        for each in pool[:RANDOM_BATCH]
    ]
    if picks:
        queue.append(project, picks)
        jobs.announce("labels changed", project.pk)
    return bool(picks)
