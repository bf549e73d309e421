"""What a post's metadata says of its author: where they say they are, and a bot score."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from annotation.reading.columns import key

_WHOSE = ("author", "user", "account", "profile")
_FIELDS = {
    **{f"{whose}{what}": "location" for whose in _WHOSE for what in ("location", "country")},
    **{
        f"{whose}{what}": "bot_score"
        for whose in ("", *_WHOSE)
        for what in ("botscore", "botometer", "botometerscore")
    },
    **{f"{whose}verified": "verified" for whose in ("", *_WHOSE)},
}


class Profile(NamedTuple):
    location: str
    bot_score: float | None


def read(metadata: Mapping[str, Any]) -> Profile:
    """A verified account's score is left out, as newsrooms score like bots (section 3.3.5)."""
    found = {field: value for name, value in metadata.items() if (field := _field(name))}
    location = found.get("location")
    verified = str(found.get("verified")).lower() in ("true", "1", "yes")
    return Profile(
        location if isinstance(location, str) else "",
        None if verified else _number(found.get("bot_score")),
    )


@lru_cache(maxsize=1024)
def _field(name: str) -> str | None:
    return _FIELDS.get(key(name))


def _number(value: object) -> float | None:
    try:
        number = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) and number >= 0 else None
