"""The ways to write each place, and how much evidence each of them needs.

A name is doubtful when a language uses it far more than a place of that size would explain.
"Houston" is common because Houston is large. "Hope" and "Victoria" are common for other reasons.
"""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import IntEnum

from annotation.places import cues, spelling
from annotation.places.entries import POINT, Entry

SMALLEST = 1000  # people, for a place that GeoNames gives fewer or none
USUAL = 30_000  # people, for a place in a team's own file
# On the Zipf scale. A language talks more of its own places than English does.
AT_HOME = 0.5
EVERYDAY = 4.7
_LISTED_AS = {"tl": "fil", "no": "nb", "hr": "sh", "sr": "sh", "bs": "sh"}  # in wordfreq
_BRACKETS = re.compile(r"\(([^)]*)\)")
_NOTES = {"capital", "pob", "poblacion", "not a province"}
_BEARINGS = {"northern": "north", "southern": "south", "eastern": "east", "western": "west"}


class Doubt(IntEnum):
    NONE = 0
    SOME = 1  # it needs a capital and a word such as "in"
    MUCH = 2  # it needs its area, or a word such as "town"


def keys(name: str) -> set[str]:
    """ "City of Tacloban (Capital)" is also "Tacloban", and "Eastern Samar" is "E. Samar"."""
    found = set()
    for part in (_BRACKETS.sub(" ", name), *_BRACKETS.findall(name)):
        whole = spelling.key(part)
        if whole in _NOTES:
            continue
        found.add(whole)
        words = _bare(whole.split())
        if len("".join(words)) > 2 and not re.fullmatch(r"[ivx]+( \w)?", " ".join(words)):
            found.add(" ".join(words))
        if len(words) > 1 and (short := _BEARINGS.get(words[0])):
            found |= {" ".join([each, *words[1:]]) for each in (short, short[0])}
    return {each for each in found if any(map(str.isalpha, each))} - cues.KINDS - cues.BEARINGS


def frequencies(languages: Iterable[str]) -> dict[str, float]:
    """Each everyday word on the Zipf scale, in whichever of the languages uses it most."""
    import wordfreq  # slow to import

    found: dict[str, float] = {}
    for language in {
        "en",
        *(_LISTED_AS.get(each, each) for each in languages),
    } & wordfreq.available_languages("small").keys():
        allowance = 0 if language == "en" else AT_HOME
        for word, share in wordfreq.get_frequency_dict(language, "small").items():
            word = word if word.isascii() else spelling.fold(word)
            found[word] = max(found.get(word, 0), math.log10(share) + 9 - allowance)
    return found


def names(
    entries: Collection[Entry], zipf: Mapping[str, float], abroad: Collection[str] = ()
) -> Iterator[tuple[Entry, str, Doubt]]:
    """`abroad` has the keys of names that are better known as somewhere else."""
    # "Luzon" is what "Central Luzon" is part of, far more often than a village of that name.
    divided = {
        rest
        for each in entries
        if each.level < POINT
        for first, _, rest in [spelling.key(each.name).partition(" ")]
        if first in cues.BEARINGS
    }
    for entry in entries:
        own = keys(entry.name)
        people = USUAL if entry.population is None else max(entry.population, SMALLEST)
        others = [keys(each) for each in entry.spellings]
        if entry.level == POINT:  # or the nickname "Space City" would make a place of "space"
            others = [{spelling.key(each)} - {""} for each in entry.spellings]
        # "Capital District" is not "capital".
        shortened = own - {spelling.key(_BRACKETS.sub(" ", entry.name))}
        words = {key for key in shortened if zipf.get(key, 0) > EVERYDAY}
        for key in sorted((own - words).union(*others)):
            doubt = _doubt(key, people if key in own else min(people, 10 * USUAL), zipf)
            if entry.population is None and len(key) > 3:  # the team has listed it for a reason
                doubt = min(doubt, Doubt.SOME)
            minor = entry.level == POINT and people < USUAL
            elsewhere = (key in abroad and entry.level > 1) or (key in divided and minor)
            yield entry, key, Doubt.MUCH if elsewhere else doubt


def _bare(words: list[str]) -> list[str]:
    if len(words) > 1 and words[-1] in cues.KINDS:
        return words[:-1]
    if len(words) > 1 and words[0] in cues.KINDS:
        return words[2:] if words[1] in cues.OF else words[1:]
    return words


def _doubt(key: str, people: int, zipf: Mapping[str, float]) -> Doubt:
    words = key.split()
    # A phrase is rarer than its rarest word.
    use = min(zipf.get(word, 0) for word in words) - 1.5 * (len(words) - 1)
    excess = use - math.log10(people)
    letters = len(key) if key.isascii() else 2 * len(key)
    if excess > 0.7 or letters < 3:
        return Doubt.MUCH
    return Doubt.SOME if excess > -1 or letters < 4 else Doubt.NONE
