"""The few texts among a million that may lead the feed, found by short walks along indexes."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from annotation import bulk, priorities, search
from annotation.fields import has_any
from annotation.models import Label, Post, Project, Wording
from learning.models import Prediction
from monitoring.models.triage import Handling
from monitoring.triage.urgency import Scale

POOL = 500  # from each walk
RECENT = 10_000  # posts
FILTERED_POOL = 200  # from before those, as a filter may turn away a hundred for each


class Candidate(NamedTuple):
    wording_id: int
    urgency: float
    by_person: bool  # a person's label or priority decides its urgency
    classes: tuple[int, ...]
    posted_at: datetime | None


def gather(
    project: Project,
    scale: Scale,
    posts: QuerySet[Post] | None,
    class_id: int | None,
    wordings: QuerySet | None = None,
) -> set[int]:
    """Untouched wordings among these posts: the newest, and the most urgent of late and ever.

    `wordings` has the ids of those posts' texts, where they can be had without reading the posts.
    """
    newest = (project.posts if posts is None else posts).order_by("-created_at", "-wording")
    recent = list(newest.values_list("wording", flat=True)[:RECENT])
    # With no project named, the database starts from these wordings and not from an index.
    among_recent = wanted = Q(pk__in=bulk.among(set(recent)))
    # A filter may have to read every post, so it runs again only if it has more to give.
    if has_older := len(recent) == RECENT:
        wanted = Q(project=project)
        if posts is not None:
            wanted &= among(posts) if wordings is None else Q(pk__in=wordings)
    of_class = Q(classes__has=class_id) if class_id else Q()
    untouched = ~Exists(Handling.objects.filter(pk=OuterRef("pk")))

    actionable = has_any("classes", scale.actionable)
    urgent, order = actionable, "-confidence"
    if scale.priorities and project.predictions.filter(priority__isnull=False).exists():
        urgent, order = Q(priority__isnull=False), "-priority"
    read = Prediction.objects.filter(urgent, of_class, untouched).order_by(order)

    if scale.priorities:
        worth_seeing = [name for name, score in priorities.SCORES.items() if score > 0.25]
        actionable = Q(priority__in=worth_seeing) | (Q(priority="") & actionable)
    labelled = Label.objects.filter(actionable, wanted, of_class, untouched)

    walks: list[QuerySet[Any]] = [
        read.filter(among_recent)[:POOL],
        labelled.order_by("-updated_at", "-pk")[:POOL],
    ]
    if has_older:
        walks.append(read.filter(wanted)[: POOL if posts is None else FILTERED_POOL])
    found = (pk for walk in walks for pk in walk.values_list("pk", flat=True))
    return {*recent[:POOL], *found}


def among(posts: QuerySet[Post]) -> Q:
    """That a row's wording has one of these posts. Asked of each row, as the posts may be many."""
    return Q(Exists(search.each_tried(posts).filter(wording=OuterRef("pk"))))


def weighed(scale: Scale, wording_ids: Collection[int]) -> list[Candidate]:
    """Those of the wordings that nobody has taken or closed."""
    rows = (
        Wording.objects.filter(pk__in=bulk.among(wording_ids), handling=None)
        .annotate(posted_at=Subquery(first_post().values("created_at")))
        .values_list(
            *("pk", "posted_at", "prediction__classes", "label__priority", "label__classes"),
            *("prediction__priority", "prediction__scores"),
        )
    )
    return [
        Candidate(
            pk,
            scale.urgency(priority, given, *read),
            bool(priority if scale.priorities else given),
            given or predicted or (),
            posted_at,
        )
        for pk, posted_at, predicted, priority, given, *read in rows
    ]


def first_post(wording: str = "pk") -> QuerySet[Post]:
    """A subquery, given the field with the wording. A repost does not make old news fresh."""
    return Post.objects.filter(wording=OuterRef(wording)).order_by("pk")[:1]
