"""Where things go in a chart. Positions are percentages from its top left corner.

Drawn in percentages, a chart fills any width while its text and strokes keep their size.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Tick(NamedTuple):
    at: float
    label: str


class Point(NamedTuple):
    x: float
    y: float
    low: float
    high: float
    title: str


@dataclass(frozen=True)
class Plot:
    """A line through points, each with an interval."""

    across: list[Tick]
    up: list[Tick]
    points: list[Point]

    @property
    def line(self) -> str:
        return " ".join(f"{point.x},{point.y}" for point in self.points)

    @property
    def band(self) -> str:
        highs = [f"{point.x},{point.high}" for point in self.points]
        lows = [f"{point.x},{point.low}" for point in reversed(self.points)]
        return " ".join(highs + lows)


def across(value: float, top: float) -> float:
    return round(100 * value / top, 2)


def up(value: float, top: float) -> float:
    return round(100 - 100 * value / top, 2)


def round_counts(greatest: float) -> range:
    """At most six round numbers from 0, the last of them not below `greatest`."""
    size = 10 ** max(math.floor(math.log10(max(greatest, 1))) - 1, 0)
    step = next(n * size for n in (1, 2, 5, 10, 20) if 5 * n * size >= greatest)
    return range(0, max(math.ceil(greatest / step), 1) * step + 1, step)


def short(count: int) -> str:
    if count >= 1_000_000:
        return f"{count / 1_000_000:g}M"
    return f"{count / 1000:g}k" if count >= 1000 else str(count)


def shares_over_counts(points: Sequence[Point]) -> Plot:
    counts = round_counts(max(point.x for point in points))
    ticks = [Tick(across(count, counts[-1]), short(count)) for count in counts]
    return _shares(points, ticks, counts[-1])


def shares_over_shares(points: Sequence[Point]) -> Plot:
    return _shares(points, [Tick(at, f"{at}%") for at in range(0, 101, 25)], 1)


def _shares(points: Sequence[Point], ticks: list[Tick], widest: float) -> Plot:
    placed = [
        Point(across(x, widest), up(y, 1), up(low, 1), up(high, 1), title)
        for x, y, low, high, title in points
    ]
    return Plot(ticks, [Tick(100 - at, f"{at}%") for at in range(0, 101, 25)], placed)
