"""A place as a gazetteer gives it, before it is stored."""

import math
from dataclasses import dataclass, field
from typing import Any

POINT = 9  # the level of a town or a site, below every administrative one
MOST_PLACES = 200_000
LONGEST_NAME = 150
NEAR = 0.25  # degrees, about 25 km: two points for one town are closer than this

Ring = list[list[float]]  # longitude, latitude
Outline = list[list[Ring]]


@dataclass
class Entry:
    code: str
    name: str
    level: int = POINT
    parent: str = ""  # a code
    spellings: list[str] = field(default_factory=list)
    latitude: float | None = None
    longitude: float | None = None
    population: int | None = None
    outline: Outline = field(default_factory=list)


def lineage(entry: Entry, by_code: dict[str, Entry]) -> list[Entry]:
    """From the widest area down to the entry itself."""
    line = [entry]
    while (parent := by_code.get(line[0].parent)) and parent.level < line[0].level:
        line.insert(0, parent)
    return line


def near(one: Any, other: Any) -> bool:
    """Of any two things with a `latitude` and a `longitude`, which may be unknown."""
    here, there = (one.latitude, one.longitude), (other.latitude, other.longitude)
    return None not in here + there and math.dist(here, there) < NEAR
