"""The country in the location that an account gives for itself, by GeoNames (section 3.3.4)."""

from collections import Counter, defaultdict
from functools import cached_property

import langcodes
import regex

from annotation.places import spelling, world

LONGEST = 100  # characters
CLEAR = 5  # a name means a country if its place there has this many times its namesakes' people
KNOWN_TOWN = 100_000  # people: a smaller one, with nothing beside it, is as often a joke or a word
AREA = 2_000_000  # what a state or a province weighs, in people
COUNTRY = 10**9
# In which a country's name is known, besides its own languages.
LANGUAGES = ("en", "es", "fr", "pt", "de", "it", "ru", "ar")
NICKNAMES = {"uk": "GB", "usa": "US", "us": "US", "nyc": "US", "uae": "AE"}

_PARTS = regex.compile(r"[,;/|•·()]| [-–] ")
_FLAG = regex.compile(r"\p{Regional_Indicator}{2}")


class Atlas:
    """It loads for a few seconds, when first asked."""

    def __init__(self) -> None:
        self._found: dict[str, str] = {"": ""}

    def country(self, location: str) -> str:
        """An ISO code, or nothing where the location is nowhere, or could be in several."""
        if location not in self._found:
            self._found[location] = self._read(location[:LONGEST])
        return self._found[location]

    def _read(self, location: str) -> str:
        parts = [spelling.key(part.replace(".", "")) for part in _PARTS.split(location)]
        names = [name for part in parts for name in self._names_in(part)]
        # "TX" and "PH" are read only after something else, as "OK" and "in" are words.
        coded = len(names) > 1 and names[-1] not in NICKNAMES and self._codes.get(names[-1])
        if coded and len(names[-1]) == 2:
            names.pop()  # "WA" is not the town of Wa
        readings = [self._places[name] for name in names if name in self._places]
        if not readings:
            return self._flagged(location)
        possible = set(readings[0]).intersection(*readings[1:], *([coded] if coded else []))
        if not possible and coded:
            return ""  # "London, ON" is no evidence for England
        if not possible:  # a village that is not listed, or someone who lives in two places
            return _clear(readings[-1], COUNTRY)
        weights = Counter({each: max(own[each] for own in readings) for each in possible})
        return _clear(weights, 0 if len(readings) > 1 or coded else KNOWN_TOWN)

    def _names_in(self, part: str) -> list[str]:
        """As in "Houston Texas", which has no comma."""
        words = part.split()
        if part in self._places:
            return [part]
        for at in range(1, len(words)):
            first, last = " ".join(words[:at]), " ".join(words[at:])
            if first in self._places and (last in self._places or last in self._codes):
                return [first, last]
        return [part] if part else []

    def _flagged(self, location: str) -> str:
        flags = set(_FLAG.findall(location))
        codes = ["".join(chr(ord(each) - ord("🇦") + ord("A")) for each in flag) for flag in flags]
        return codes[0] if len(codes) == 1 and codes[0] in self._countries else ""

    @cached_property
    def _countries(self) -> dict[str, str]:
        return {code: each.name for code, each in world.countries().items()}

    @cached_property
    def _areas(self) -> list[tuple[str, str]]:
        """Each state's or province's name, and its code, such as US-TX."""
        return [(e.name, e.code) for e in world.areas() if e.level == 1 and "-" in e.code]

    @cached_property
    def _codes(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for code in [*self._countries, *(code for _, code in self._areas)]:
            if (short := code.rpartition("-")[2]).isalpha():
                found[short.lower()].add(code[:2])
        return dict(found)

    @cached_property
    def _places(self) -> dict[str, Counter[str]]:
        """By name: the weight of the greatest place of that name in each country."""
        found: defaultdict[str, Counter[str]] = defaultdict(Counter)

        def add(name: str, country: str, weight: int) -> None:
            weights = found[spelling.key(name)]
            weights[country] = max(weights[country], weight)

        for town in world.large_towns():
            add(town.name, town.codes[0], town.population)
            for name in town.spellings if town.population >= 5 * KNOWN_TOWN else ():
                if len(name) > 3 or not name.isascii():  # the short ones are airports
                    add(name, town.codes[0], town.population // 2)
        for name, code in self._areas:
            add(name, code[:2], AREA)
        for code, name in self._countries.items():
            own = langcodes.Language.make(territory=code)
            for language in {*LANGUAGES, own.maximize().language or "en"}:
                add(own.territory_name(language), code, COUNTRY)
            add(name, code, COUNTRY)
        for name, code in NICKNAMES.items():
            add(name, code, COUNTRY)
        add("Georgia", "US", COUNTRY)  # as often the state as the country
        return {name: weights for name, weights in found.items() if name}


def name(code: str) -> str:
    return langcodes.Language.make(territory=code).territory_name()


def _clear(weights: Counter[str], least: int) -> str:
    (country, most), (_, second), *_ = [*weights.most_common(2), ("", 0)]
    return country if most >= max(least, CLEAR * second) else ""
