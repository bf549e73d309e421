from collections.abc import Sequence

from django import template

from annotation import languages

register = template.Library()
register.filter("language_title", languages.name)


@register.filter
def languages_read(codes: Sequence[str]) -> str:
    return languages.names(codes) if codes else "any language"
