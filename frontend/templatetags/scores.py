"""Scores from 0 to 1, as percentage points and as charts: `{% load scores %}`."""

from collections.abc import Sequence

from django import template

from frontend import charts
from learning.plateau import Curve

register = template.Library()


@register.filter
def points(score: float) -> int:
    return round(100 * score)


@register.filter
def between(interval: Sequence[float]) -> str:
    return "–".join(str(points(end)) for end in interval)


@register.filter
def loss(lost: float) -> str:
    if not (size := abs(points(lost))):
        return "No change"
    return f"{'−' if lost > 0 else '+'}{size} point{'s' * (size != 1)}"


@register.filter
def plotted(curve: Curve) -> charts.Plot:
    return charts.shares_over_counts(
        [
            charts.Point(
                each.labels,
                each.macro_f1,
                each.low,
                each.high,
                f"{each.labels:,} labels: {each.macro_f1:.0%}",
            )
            for each in curve.points
        ]
    )
