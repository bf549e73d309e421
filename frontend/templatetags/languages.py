from collections.abc import Sequence

from django import template

from annotation import language_mix, languages
from annotation.models import Project

register = template.Library()
register.filter("language_title", languages.name)


@register.filter
def language_options(project: Project) -> list[tuple[str, str]]:
    """For a filter's menu."""
    codes = language_mix.counts(project)
    return [(code or languages.UNDETERMINED, languages.name(code)) for code in codes]


@register.filter
def languages_read(codes: Sequence[str]) -> str:
    return languages.names(codes) if codes else "any language"
