"""What forms share. `{{ form }}` draws a whole one, and `{{ form.x.as_field_group }}` a field."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.forms.renderers import DjangoTemplates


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


_NOT_PLACES = {"Factory", "localtime"}


@cache
def time_zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones() - _NOT_PLACES)]
