"""A `Volume` as stacked bars, and as a strip for each class, where rare ones show too."""

import math
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from django.utils.dateformat import format as format_date

from annotation.models import PostClass
from frontend import charts
from frontend.charts import Tick
from frontend.volume import Volume

MOST_TICKS = 5
FILLED = 0.84  # of a bucket's width


class Series(NamedTuple):
    """The bars are SVG paths: a template would take longer over a thousand rectangles than the
    database takes to count them."""

    post_class: PostClass | None
    total: int
    stacked: str
    strip: str  # on its own, to the scale of its own peak


class Column(NamedTuple):
    x: float
    start: str
    counts: list[str]  # one for each series
    title: str


@dataclass(frozen=True)
class Chart:
    across: list[Tick]
    up: list[Tick]
    series: list[Series]
    columns: list[Column]
    column_width: float


def of(volume: Volume, classes: list[PostClass]) -> Chart:
    """With a series for each of these classes, and for whatever else has posts."""
    totals = volume.totals
    order = [*classes, *(each for each in totals if each not in classes)]
    slot = 100 / max(len(volume.buckets), 1)
    levels = charts.round_counts(max((counts.total() for _, counts in volume.buckets), default=0))

    def bars(floors: list[int], counts: list[int], top: int) -> str:
        return "".join(
            f"M{(index + (1 - FILLED) / 2) * slot:.2f} {charts.up(floor, top)}"
            f"h{slot * FILLED:.2f}V{charts.up(floor + count, top)}h-{slot * FILLED:.2f}z"
            for index, (floor, count) in enumerate(zip(floors, counts, strict=True))
            if count
        )

    ground = floors = [0] * len(volume.buckets)
    series = []
    for post_class in order:
        own = [counts[post_class] for _, counts in volume.buckets]
        stacked, strip = bars(floors, own, levels[-1]), bars(ground, own, max(own, default=0))
        series.append(Series(post_class, totals[post_class], stacked, strip))
        floors = [floor + count for floor, count in zip(floors, own, strict=True)]
    return Chart(
        across=_time_ticks(volume, slot),
        up=[Tick(charts.up(level, levels[-1]), charts.short(level)) for level in levels],
        series=series,
        columns=_columns(volume, order, slot),
        column_width=round(slot, 2),
    )


def _columns(volume: Volume, order: list[PostClass | None], slot: float) -> list[Column]:
    columns = []
    for index, (moment, counts) in enumerate(volume.buckets):
        start = format_date(moment, "j M Y" if volume.step >= timedelta(days=1) else "j M, H:i")
        lines = [f"{c.title if c else 'No class yet'}: {n:,}" for c, n in counts.most_common()]
        figures = [f"{counts[each]:,}" for each in order]
        columns.append(Column(round(index * slot, 2), start, figures, "\n".join([start, *lines])))
    return columns


def _time_ticks(volume: Volume, slot: float) -> list[Tick]:
    """At midnights if there are several, or else at whole hours."""
    starts = [(index, start) for index, (start, _) in enumerate(volume.buckets)]
    chosen = [(index, start) for index, start in starts if not (start.hour or start.minute)]
    shape = "M Y" if volume.step > timedelta(weeks=1) else "j M"
    if len(chosen) < 2:
        chosen, shape = [each for each in starts if not each[1].minute] or starts, "H:i"
    stride = math.ceil(len(chosen) / MOST_TICKS) or 1
    return [
        Tick(round(index * slot, 2), format_date(start, shape)) for index, start in chosen[::stride]
    ]
