"""How many posts each class has over time, counted by the database."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from django.db.models import Count, F, QuerySet
from django.db.models.functions import Coalesce

from annotation.classes import successors
from annotation.models import Post, PostClass, Project

MOST_COUNTED = 50_000  # beyond this, every nth post stands for n
SAMPLE = 10_000
MOST_BUCKETS = 60
STRAYS = 0.005  # of the posts at either end, whose dates may be far from the event's
PLAUSIBLE = (datetime(1900, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC))
STEPS = {
    timedelta(minutes=10): "10 minutes",
    timedelta(minutes=30): "30 minutes",
    timedelta(hours=1): "hour",
    timedelta(hours=2): "2 hours",
    timedelta(hours=3): "3 hours",
    timedelta(hours=6): "6 hours",
    timedelta(hours=12): "12 hours",
    timedelta(days=1): "day",
    timedelta(days=2): "2 days",
    timedelta(weeks=1): "week",
    timedelta(weeks=4): "4 weeks",
}

Counts = Counter[PostClass | None]
"""Posts by their label's class, or else their prediction's. None: they have neither yet."""


@dataclass(frozen=True)
class Volume:
    buckets: list[tuple[datetime, Counts]]
    step: timedelta
    unplaced: Counts  # posts with no time, or with one far outside the rest
    every: int  # 1 if the counts are exact

    @property
    def step_name(self) -> str:
        return STEPS.get(self.step, f"{self.step.days:,} days")

    @property
    def left_out(self) -> int:
        return self.unplaced.total()

    @property
    def totals(self) -> Counts:
        return sum((counts for _, counts in self.buckets), self.unplaced)


def of(project: Project) -> Volume:
    every = 1 if project.tally.posts <= MOST_COUNTED else math.ceil(project.tally.posts / SAMPLE)
    posts = project.posts.all()
    sample = posts.alias(turn=F("pk") % every).filter(turn=0) if every > 1 else posts
    today = successors(project)

    def counted(**conditions: object) -> Counts:
        counts: Counts = Counter()
        given = Coalesce("wording__label__classes", "wording__prediction__classes")
        for class_ids, count in (
            sample.filter(**conditions).values_list(given).annotate(Count("pk"))
        ):
            classes = {today[pk] for pk in class_ids} if class_ids else {None}
            counts.update(dict.fromkeys(classes, count * every))
        return counts

    span = _span(project, posts)
    if span is None:
        return Volume([], timedelta(0), counted(), every)
    step, edges = _edges(*(moment.astimezone(project.zone) for moment in span))
    unplaced = counted(created_at=None)
    unplaced += counted(created_at__lt=edges[0]) + counted(created_at__gte=edges[-1])
    # A query for each bucket walks its own stretch of the index. Grouping by a truncated time
    # would call Python for every row on SQLite.
    buckets = [
        (start, counted(created_at__gte=start, created_at__lt=end))
        for start, end in pairwise(edges)
    ]
    return Volume(buckets, step, unplaced, every)


def _span(project: Project, posts: QuerySet[Post]) -> tuple[datetime, datetime] | None:
    """The first and the last time, unless a few strays would squeeze the event into one bar."""
    times = posts.filter(created_at__range=PLAUSIBLE).values_list("created_at", flat=True)
    strays = math.ceil(project.tally.posts * STRAYS)
    ends = [
        times.order_by(order)[skipped : skipped + 1].first()
        for skipped in (0, strays)
        for order in ("created_at", "-created_at")
    ]
    first, last, early, late = ends
    if not (first and last):
        return None
    if not (early and late and early < late):
        return first, last
    reach = late - early
    return early if early - first > reach else first, late if last - late > reach else last


def _edges(first: datetime, last: datetime) -> tuple[timedelta, list[datetime]]:
    """Buckets begin at round times of the project's clock."""
    least = (last - first) / (MOST_BUCKETS - 1)
    step = next((each for each in STEPS if each >= least), timedelta(days=least.days + 1))
    midnight = first.replace(hour=0, minute=0, second=0, microsecond=0)
    start = midnight + (first - midnight) // step * step
    # By way of UTC, as the times that a clock skips in spring are the same moments as later ones.
    edges = {(start + n * step).astimezone(UTC) for n in range((last - start) // step + 2)}
    return step, [edge.astimezone(first.tzinfo) for edge in sorted(edges)]
