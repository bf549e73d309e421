"""Finds a gazetteer's names in a text: the longest first, each with the evidence that it needs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from annotation.places import choosing, cues, spelling
from annotation.places.choosing import Spot
from annotation.places.entries import POINT
from annotation.places.naming import USUAL, Doubt
from annotation.places.spelling import Word

MOST_HITS = 100  # in one text, as each is weighed against the others
TELLING = 7  # letters: a name this long is not inside a hashtag by chance
VILLAGE = 5000  # people: with fewer, a capital alone is not evidence enough
_WITHIN_NAME = re.compile(r"[ \u00a0'’.-]{0,3}")
_NO_WORD = Word("", "", "|")


class Name(NamedTuple):
    spots: tuple[Spot, ...]
    doubt: int

    @property
    def people(self) -> int:
        return max(USUAL if each.population is None else each.population for each in self.spots)

    @property
    def known(self) -> bool:
        """A district, a large town or the team's own: the likeliest meaning of a rare word."""
        return self.people >= USUAL or any(each.level < POINT for each in self.spots)


class Match(NamedTuple):
    key: str
    written: str
    spot: Spot | None  # None if it is ambiguous
    by_context: bool


@dataclass
class _Hit:
    key: str
    name: Name
    start: int
    end: int


class Matcher:
    def __init__(self, names: Mapping[str, Name]) -> None:
        self.names = names
        self.longest: dict[str, int] = {}  # the most words in a name that starts with this one
        for key in names:
            first = key.partition(" ")[0]
            self.longest[first] = max(self.longest.get(first, 0), key.count(" ") + 1)
        self.unspaced = {key.replace(" ", ""): key for key in names} | {
            key: key for key in names if " " not in key
        }
        self.most_letters = max(map(len, self.unspaced), default=0)

    def find(self, text: str) -> list[Match]:
        """Each name once, in the order of the text."""
        words = spelling.cut(text)
        hits = list(islice(self._hits(words), MOST_HITS))
        if not hits:
            return []
        reading = _Reading(words, hits)
        sure = [hit for hit in hits if reading.is_place(hit)]
        found: dict[str, Match] = {}
        for hit in hits:
            if hit in sure or reading.is_listed(hit, sure):
                match = reading.match(hit)
                if hit.key not in found or (match.spot and not found[hit.key].spot):
                    found[hit.key] = match
        return list(found.values())

    def _hits(self, words: Sequence[Word]) -> Iterator[_Hit]:
        end = 0
        for start, word in enumerate(words):
            if start < end or not (word.key in self.longest or word.hashtag):
                continue
            key, stop = self._at(words, start)
            if key:
                end = stop
                yield _Hit(key, self.names[key], start, stop)

    def _at(self, words: Sequence[Word], start: int) -> tuple[str, int]:
        word = words[start]
        for stop in range(min(start + self.longest.get(word.key, 0), len(words)), start, -1):
            key = " ".join(each.key for each in words[start:stop])
            rest = words[start + 1 : stop]
            if key in self.names and all(_WITHIN_NAME.fullmatch(each.gap) for each in rest):
                return key, stop
        return (self._in_hashtag(word.key) if word.hashtag else ""), start + 1

    def _in_hashtag(self, run: str) -> str:
        """#easternsamar, #prayfortacloban and #cebustrong have no capitals to cut them at."""
        if len(run) >= TELLING and run in self.unspaced:
            return self.unspaced[run]
        for size in range(min(len(run) - 3, self.most_letters), 3, -1):
            for part, rest in ((run[-size:], run[:-size]), (run[:size], run[size:])):
                if key := self.unspaced.get(part):
                    name = self.names[key]
                    telling = size >= TELLING and name.known
                    if name.doubt == Doubt.NONE and (telling or rest in cues.IN_HASHTAGS):
                        return key
        return ""


class _Reading:
    """What one text says around its hits."""

    def __init__(self, words: Sequence[Word], hits: Sequence[_Hit]) -> None:
        self.words, self.hits = words, hits
        # In A Headline, or ALL IN CAPITALS, a capital says little.
        self.headline = sum(each.text[0].isupper() for each in words) > 0.6 * len(words) > 3

    def is_place(self, hit: _Hit) -> bool:
        first, before = self.words[hit.start], self._word(hit.start - 1)
        capital = not first.text[0].islower()
        if self._kind(hit) or choosing.inside(hit.name.spots, self._next_areas(hit)):
            return capital or hit.name.doubt < Doubt.MUCH
        if before.key in cues.TITLES and first.gap.strip() in ("", ".") and not first.hashtag:
            return False
        if hit.name.doubt == Doubt.MUCH:
            return False
        placed = self._placed(hit)
        if hit.name.doubt == Doubt.SOME:
            return capital and placed and not self._runs_on(hit)
        if hit.name.known:
            return True
        if self._word(hit.end).key in cues.FEATURES:
            return False
        if placed or first.hashtag == first.text:
            return True
        if choosing.inside(hit.name.spots, self._other_areas(hit)):
            return True
        # A small town's name beside another capitalised word is more often part of a person's.
        return capital and hit.name.people >= VILLAGE and not self._in_longer_name(hit)

    def is_listed(self, hit: _Hit, sure: Sequence[_Hit]) -> bool:
        """As in "Samar, Aurora and Albay", or beside a town that lies in it."""
        if hit.name.doubt == Doubt.MUCH or self.words[hit.start].text[0].islower():
            return False
        for other in sure:
            left, right = (other, hit) if other.start < hit.start else (hit, other)
            between = self.words[left.end : right.start]
            joined = len(between) == 1 and between[0].key in cues.AND
            if joined or (not between and self.words[right.start].gap.strip() in (",", "&", "/")):
                return not self._in_longer_name(hit)
        return False

    def match(self, hit: _Hit) -> Match:
        own = self.words[hit.start : hit.end]
        written = own[0].text + "".join(
            (each.gap or " " * each.text.isascii()) + each.text for each in own[1:]
        )
        if spelling.key(written) != hit.key:
            written = hit.key.title()  # it is run together with other words
        spots, town = hit.name.spots, self._kind(hit) in cues.TOWNS
        usual = choosing.by_name(spots, town)
        held = choosing.inside(spots, self._next_areas(hit))
        if not held and not usual:
            held = choosing.inside(spots, self._other_areas(hit))
        if held and (spot := choosing.by_name(held, town)):
            return Match(hit.key, written, spot, True)
        return Match(hit.key, written, None if held else usual, False)

    def _word(self, index: int) -> Word:
        return self.words[index] if 0 <= index < len(self.words) else _NO_WORD

    def _kind(self, hit: _Hit) -> str:
        """As in "Roxas City", "Brgy. Hope" and "province of Aurora"."""
        after, before = self._word(hit.end), self._word(hit.start - 1)
        if after.key in cues.KINDS and not after.gap.strip():
            return after.key
        if before.key in cues.OF:
            before = self._word(hit.start - 2)
        elif before.key not in cues.LEADING_KINDS:
            return ""
        near = self.words[hit.start].gap.strip() in ("", ".")
        return before.key if near and before.key in cues.KINDS else ""

    def _next_areas(self, hit: _Hit) -> Sequence[Spot]:
        after = self._word(hit.end).key
        start = hit.end + (after in cues.KINDS or after == "in")
        return next((each.name.spots for each in self.hits if each.start == start), ())

    def _other_areas(self, hit: _Hit) -> set[Spot]:
        others = (each.name for each in self.hits if each.key != hit.key)
        return {spot for name in others if name.doubt < Doubt.MUCH for spot in name.spots}

    def _placed(self, hit: _Hit) -> bool:
        at = hit.start - (self._word(hit.start - 1).key in cues.BEARINGS)
        return self._word(at - 1).key in cues.PREPOSITIONS and not self.words[at].gap.strip()

    def _runs_on(self, hit: _Hit) -> bool:
        after = self._word(hit.end)
        return not self.headline and after.gap == " " and _is_titled(after)

    def _in_longer_name(self, hit: _Hit) -> bool:
        before, gap = self._word(hit.start - 1), self.words[hit.start].gap
        return self._runs_on(hit) or (gap in ("", " ") and _is_titled(before))


def _is_titled(word: Word) -> bool:
    return word.text.istitle() and not word.hashtag and word.key not in cues.BEARINGS
