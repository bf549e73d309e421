"""What the readers of platforms' exports share."""

from typing import Any

from annotation.records import Fields

_ADDED_BY_RESEARCHERS = ("label", "labels", "priority", "split")


def post(original: Fields, **fields: Any) -> Fields:
    """The fields that are known, and any label that someone has added to the platform's object."""
    added = {name: original[name] for name in _ADDED_BY_RESEARCHERS if name in original}
    return added | {name: value for name, value in fields.items() if value not in (None, "")}
