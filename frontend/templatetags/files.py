import re

from django import template

register = template.Library()


@register.filter
def for_page(message: str) -> str:
    """Without the command's options, for which the page has controls."""
    return re.sub(r" \(--[^)]*\)", "", message)
