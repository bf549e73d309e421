"""What forms share. `{{ form }}` draws a whole one, and `{{ form.x.as_field_group }}` a field."""

from collections.abc import Iterable
from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.forms.renderers import DjangoTemplates
from django.utils import timezone

from annotation import team
from annotation.models import PostClass, Project
from jobs.problem import Problem

NOT_ON_OFFER = "That choice is not on offer. Reload the page and try again."
_NOT_PLACES = {"Factory", "localtime"}


class Renderer(DjangoTemplates):
    form_template_name = "frontend/forms/form.html"
    field_template_name = "frontend/forms/field.html"


class PercentField(forms.FloatField):
    """A share from 0 to 1, which people read and type from 0 to 100."""

    def __init__(self, most: float = 100, **options: Any) -> None:
        super().__init__(min_value=0, max_value=most, **options)

    def prepare_value(self, value: Any) -> Any:
        return f"{value * 100:g}" if isinstance(value, int | float) else value

    def clean(self, value: Any) -> float | None:
        typed = super().clean(value)
        return None if typed is None else typed / 100


def chosen(form: forms.Form) -> dict[str, Any]:
    """The fields of a form that has only menus and ticks, so that nobody can mistype in it."""
    if not form.is_valid():
        raise Problem(NOT_ON_OFFER)
    return form.cleaned_data


def class_options(classes: Iterable[PostClass]) -> list[tuple[str, str]]:
    return [(each.name, each.title) for each in classes]


def annotator_options(project: Project) -> list[tuple[str, str]]:
    return list(team.members(project).values_list("user__username", "user__username"))


def time_input(moment: datetime | None) -> str:
    """The value of a `datetime-local` input, in the project's zone."""
    return f"{timezone.localtime(moment):%Y-%m-%dT%H:%M}" if moment else ""


@cache
def time_zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones() - _NOT_PLACES)]
