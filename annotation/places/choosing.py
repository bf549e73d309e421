"""Which of the places with one name a text means, where that can be told without guessing."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from annotation.places.naming import SMALLEST

DWARFED = 50  # a namesake with this many times fewer people is meant only if the text says so


class Spot(NamedTuple):
    """As much of a place as matching needs."""

    id: int
    codes: tuple[str, ...]  # from the widest area down to its own
    level: int
    population: int | None

    def lies_in(self, other: "Spot") -> bool:
        return other.codes[-1] in self.codes[:-1]


def by_name(spots: Sequence[Spot], town: bool = False) -> Spot | None:
    """Of a town and the district named after it, the district is true in either reading."""
    if town:
        left = [each for each in spots if not any(other.lies_in(each) for other in spots)]
    else:
        left = [each for each in spots if not any(map(each.lies_in, spots))]
    left.sort(key=_people, reverse=True)
    if len(left) == 1 or (left and _people(left[0]) >= DWARFED * _people(left[1])):
        return left[0]
    return None


def inside(spots: Sequence[Spot], areas: Collection[Spot]) -> list[Spot]:
    """Those in the narrowest of the areas that holds any.

    An area says nothing of a name that one of its peers has: "Quezon, Batangas" lists provinces.
    """
    widest = min(each.level for each in spots)
    for level in sorted({each.level for each in areas if each.level < widest}, reverse=True):
        peers = [each for each in areas if each.level == level]
        if held := [each for each in spots if any(map(each.lies_in, peers))]:
            return held
    return []


def _people(spot: Spot) -> int:
    return max(spot.population or 0, SMALLEST)
