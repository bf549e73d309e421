from datetime import tzinfo
from typing import Any

from rest_framework import serializers

from annotation import search, times
from annotation.models import Annotation, Split
from annotation.places import lookup

WORDS = 'Words that the post has. Put a "whole phrase" in quotes.'
SINCE = "ISO 8601. Without an offset it is in the project's time zone."


def optional(note: str = "") -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, max_length=300, help_text=note)


class FilterSerializer(serializers.Serializer):
    """Reads the fields of a `search.PostFilter`, for the API and for pages."""

    text = optional(WORDS)
    label = optional("The class that people gave.")  # type: ignore[assignment]
    priority = serializers.ChoiceField(Annotation.Priority.choices, default="", allow_blank=True)
    annotator = optional()
    author = optional()
    state = serializers.ChoiceField(list(search.STATES), default="", allow_blank=True)
    split = serializers.ChoiceField(Split.choices, default="", allow_blank=True)
    language = optional("A name such as Spanish, a code such as es, or und for unknown.")
    place = optional(lookup.HELP)
    since = optional(SINCE)
    until = optional("Up to this time, or to the end of this date.")


def in_zone(fields: dict[str, Any], zone: tzinfo) -> dict[str, Any]:
    """The validated fields, with their window as times."""
    since, until = times.ends(fields["since"], fields["until"], zone)
    return fields | {"since": since, "until": until}
