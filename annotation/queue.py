"""The shortlist of posts to label next. `learning` ranks it, and `leases` hands it out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import draws, readers, reposts, settling
from annotation.models import Label, Member, Project, QueueItem, Split, Wording
from jobs import service as jobs
from jobs.problem import Problem

ENOUGH_HELD_OUT = 600
MOST_SENT = 5000
SENT, SECOND_OPINION = -2, -1  # ranks ahead of every pick
HELD_OUT_REASON = "Picked at random to measure the model, which never trains on it."
RANDOM_REASON = "Picked at random."


@dataclass(frozen=True)
class Suggestion:
    classes: tuple[int, ...] = ()  # class ids
    rationale: tuple[int, ...] | None = None  # token indices
    confidence: float | None = None
    by: str = ""  # the model, in words
    priority: str = ""

    def as_fields(self) -> dict[str, object]:
        return {
            "suggested_classes": sorted(self.classes),
            "suggested_rationale": self.rationale,
            "suggested_priority": self.priority,
            "confidence": self.confidence,
            "suggested_by": self.by,
        }


@dataclass(frozen=True)
class Pick:
    wording_id: int
    reason: str
    wants_rationale: bool | None = None  # None leaves it to chance, within the budget
    suggestion: Suggestion = Suggestion()


@dataclass(frozen=True)
class Budget:
    """Rationales given, and how many the project allows at its present number of labels."""

    used: int
    allowed: int

    @property
    def left(self) -> int:
        return max(self.allowed - self.used, 0)


def budget(project: Project) -> Budget:
    allowed = project.rationale_count
    if allowed is None:
        allowed = int(project.rationale_share * project.tally.labels)
    return Budget(project.tally.rationales, allowed)


def unlabelled(project: Project) -> QuerySet[Wording]:
    return project.wordings.filter(~Exists(Label.objects.filter(pk=OuterRef("pk"))))


def unqueued(project: Project) -> QuerySet[Wording]:
    return unlabelled(project).filter(~Exists(QueueItem.objects.filter(wording=OuterRef("pk"))))


def at_random(
    pools: Sequence[QuerySet[Wording]], languages: Sequence[str], count: int
) -> list[Wording]:
    """The pools' first wordings in the digests' order, in these languages or else in any.

    Each part is a query of its own, so that it follows an index and stops early.
    """
    parts = [pool.filter(language=code) for pool in pools for code in languages] or pools
    firsts = chain.from_iterable(part.order_by("digest")[:count] for part in parts)
    return sorted(firsts, key=attrgetter("digest"))[:count]


def taken(project: Project) -> QuerySet[QueueItem]:
    """The items that a refill leaves alone. Picks of their wordings would be wasted."""
    return project.queue.filter(Q(pinned=True) | Q(held_until__gte=timezone.now()))


@transaction.atomic
def refill(project: Project, picks: Sequence[Pick]) -> None:
    """Replace the shortlist by these picks, best first, with held-out posts mixed in."""
    settling.lock(project)
    project.queue.exclude(wording__in=taken(project).values("wording")).delete()
    # People kept working while the picks were made.
    free = set(
        unqueued(project)
        .filter(pk__in=[pick.wording_id for pick in picks])
        .values_list("pk", flat=True)
    )
    append(project, list(_with_held_out(project, [p for p in picks if p.wording_id in free])))


def append(project: Project, picks: Sequence[Pick], rank: int = 0, pinned: bool = False) -> None:
    """Add picks of wordings that are not in the queue, from this rank on, under the lock."""
    found = reposts.groups(project, [pick.wording_id for pick in picks])
    spending = budget(project)
    items = []
    for position, pick in enumerate(pick for pick in picks if pick.wording_id in found):
        post_id, _, digest = found[pick.wording_id]
        wanted = pick.wants_rationale
        if wanted is None:
            wanted = draws.wants_rationale(project, digest) and spending.used <= spending.allowed
        items += [
            QueueItem(
                project=project,
                wording_id=pick.wording_id,
                post_id=post_id,
                slot=slot,
                rank=rank if pinned else rank + position,
                pinned=pinned,
                reason=pick.reason[:200],
                wants_rationale=wanted,
                **pick.suggestion.as_fields(),
            )
            for slot in range(draws.opinions_wanted(project, digest))
        ]
    QueueItem.objects.bulk_create(items)


@transaction.atomic
def send(member: Member, wording_ids: Collection[int]) -> int:
    """Put these wordings at the head of the queue, labelled or not, until someone answers."""
    project, reason = member.project, f"{member.user} sent it to the queue."
    if len(wording_ids) > MOST_SENT:
        raise Problem(f"Send at most {MOST_SENT:,} posts to the queue at once. Narrow the filter.")
    settling.lock(project)
    ours = set(project.wordings.filter(pk__in=wording_ids).values_list("pk", flat=True))
    queued = project.queue.filter(wording__in=ours)
    queued.update(pinned=True, rank=SENT, reason=reason)
    fresh = ours - set(queued.values_list("wording", flat=True))
    append(project, [Pick(pk, reason) for pk in sorted(fresh)], rank=SENT, pinned=True)
    jobs.announce("labels changed", project.pk)
    return len(ours)


def wanting_suggestions(project: Project) -> QuerySet[QueueItem]:
    """Items that were sent to the queue, whose suggestions a refit keeps fresh by `suggest`.

    A post that has an opinion gets no new one: the model has learned that opinion by now, and
    would show it to the next person.
    """
    return project.queue.filter(
        pinned=True, holder=None, wording__split=Split.TRAIN, wording__label=None
    ).order_by("rank", "pk")


@transaction.atomic
def suggest(project: Project, suggestions: dict[int, Suggestion]) -> None:
    for wording_id, suggestion in suggestions.items():
        project.queue.filter(wording=wording_id, holder=None).update(**suggestion.as_fields())


def _with_held_out(project: Project, picks: Sequence[Pick]) -> Iterator[Pick]:
    """Mix in held-out posts wherever they have fallen behind their share of the labels."""
    total = project.tally.labels
    held_out = Q(wording__split__in=[Split.VALID, Split.TEST])
    have = project.labels.filter(held_out)[:ENOUGH_HELD_OUT].count()
    have += taken(project).filter(held_out).count()
    wanted = max(min(ENOUGH_HELD_OUT - have, len(picks) // 3), 0)
    # One that nobody at work reads would stay at the head, and keep all the others waiting.
    if read := readers.wanted_now(project):
        pools = [unqueued(project).exclude(split=Split.TRAIN)]
    else:
        pools = [unqueued(project).filter(split=split) for split in (Split.VALID, Split.TEST)]
    waiting = at_random(pools, read, wanted)[::-1]
    for pick in picks:
        # However far behind they are, at most one post in four is held out. The turn depends on
        # the number of labels, as a fixed place would be reached after every refill or never.
        if waiting and have + 1 <= project.held_out_share * total and total % 4 == 0:
            yield Pick(waiting.pop().pk, HELD_OUT_REASON)
            have, total = have + 1, total + 1
        yield pick
        total += 1
