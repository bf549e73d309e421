"""A post's priority on a page: `{% load priorities %}`."""

from django import template
from django.utils.html import format_html

from annotation import priorities

register = template.Library()

_TONES = {"high": "warning", "critical": "bad"}


@register.filter
def priority_badge(priority: str | float | None) -> str:
    """Takes the word that people gave, or a model's score, which is drawn dashed."""
    if priority is None or priority == "":
        return ""
    if isinstance(priority, str):
        name, kind, shown = priority, "", priority.capitalize()
    else:
        name = priorities.nearest(priority)
        kind, shown = "estimate", f"{name.capitalize()} · {priority:.2f}"
    return format_html(
        '<span class="badge {} {}"><span class="visually-hidden">Priority: </span>{}</span>',
        _TONES.get(name, ""),
        kind,
        shown,
    )
