"""Scores from 0 to 1, in percentage points: `{% load scores %}`."""

from collections.abc import Sequence

from django import template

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
