"""Running totals that posts disagree on, such as a death toll: the latest, and its history.

The patterns are English. A figure that they miss is an ordinary numeral, so both posts may appear.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from summarization.summarizers import terms
from summarization.summarizers.candidates import Candidate
from summarization.summarizers.names import Names

MEASURES = {
    "dead": r"dead|killed|kills|deaths?|died|fatalities",
    "injured": r"injured|injures|injuries|hurt|wounded",
    "missing": r"missing|unaccounted",
    "evacuated": r"evacuated|evacuees|displaced|fled|flee",
    "without power": r"without (?:power|electricity)",
}
# Below this, a bare "2 killed" is more likely one incident than everyone's total.
SURELY_A_TOTAL = 10
ONLY_GROW = ("dead", "injured", "evacuated")
MOST_FALL = 0.7  # unless it says that it is revised, such a total keeps this share of itself

_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}
_NUMBER = (
    rf"(?<![\w.,:/-])(?P<number>\d{{1,3}}(?:,\d{{3}})+|\d+(?:\.\d+)?|{'|'.join(terms.NUMBER_WORDS)})"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)}))?(?![\w%:/-]|[.,]\d| [ap]\.?m\b)"
)
_ABOUT = r"(?:(?:at least|more than|over|nearly|almost|about|around|some|up to) )?"
_LINKING = (
    r"(?:(?:people|persons|residents|homes|are|were|have|been|now|still|reported|confirmed|remain)"
    r" ){0,4}"
)
_VERB = "|".join(f"(?P<m{n}>{words})" for n, words in enumerate(MEASURES.values()))
_NUMBER_FIRST = re.compile(rf"{_NUMBER}\+? {_LINKING}(?:{_VERB})\b")
_TOLL = re.compile(
    r"\b(?:death toll|the toll(?! (?:road|booth|plaza|gate))|fatalities)\b[^\d.;]{0,50}?"
    rf"(?:\b(?:to|at|hits?|reach|reaches|passes|tops|is|now)|:) {_ABOUT}{_NUMBER}"
)
# What is killed may be anything, so the number must end its phrase or count people.
_KILLS = re.compile(
    rf"\b(?:kills|killed|killing) {_ABOUT}{_NUMBER}"
    r"(?=$|[.,;:!]| (?:people|persons|in|as|and|across|after|so far)\b| [^\w\s])"
)
_ANY_MEASURE = re.compile(f"killing|toll|{'|'.join(MEASURES.values())}")
_TOTAL = re.compile(r"\b(?:toll|at least|so far|total|rises?|risen|now|confirmed|more than)\b")
_EXCEEDED = re.compile(r"\b(?:more than|over|passes|tops)\b")
_REVISED = re.compile(r"\b(?:revise[ds]?|corrected|correction|lowered|down to)\b")
_NOT_A_REPORT = re.compile(
    r"\b(?:last year|years? ago|in (?:19|20)\d\d|could|might|if|feared|rumou?rs?|false|not true)\b"
    r"|\?"
)


class Figure(NamedTuple):
    measure: str
    value: int
    revised: bool  # the post says that it corrects an earlier one
    exceeded: bool  # it is a floor, as in "more than 20"


@dataclass
class Series:
    """One total in one place. Values are in the order in which they were first reported."""

    measure: str
    places: frozenset[str]
    reports: dict[int, list[Candidate]]
    echoes: list[Candidate] = field(default_factory=list)  # "over 20" when 27 is already known

    @property
    def latest(self) -> int:
        return next(reversed(self.reports))

    @property
    def key(self) -> str:
        return f"{self.latest} {self.measure} in {sorted(self.places)}"


def in_post(post: Candidate) -> list[Figure]:
    text = " ".join(post.tokens)
    if not _ANY_MEASURE.search(text) or _NOT_A_REPORT.search(text):
        return []
    found: defaultdict[str, set[int]] = defaultdict(set)
    for match in _NUMBER_FIRST.finditer(text):
        measure = next(name for n, name in enumerate(MEASURES) if match[f"m{n}"])
        found[measure].add(_value(match["number"], match["scale"]))
    for pattern in (_TOLL, _KILLS):
        for match in pattern.finditer(text):
            found["dead"].add(_value(match["number"], match["scale"]))
    revised = bool(_REVISED.search(text))
    exceeded = not revised and bool(_EXCEEDED.search(text))
    least = 1 if revised or _TOTAL.search(text) else SURELY_A_TOTAL
    # Two values of one measure are about two places or two times, and it can't be said which.
    return [
        Figure(measure, value, revised, exceeded)
        for measure, (value, *others) in found.items()
        if not others and value >= least
    ]


def conflicts(posts: Iterable[Candidate], names: Names) -> list[Series]:
    """The totals that changed. A rumour or a post with no time takes no part."""
    known: defaultdict[tuple[str, frozenset[str]], list[Series]] = defaultdict(list)
    reports = [(each, in_post(each)) for each in posts if each.time and not each.rumour]
    for post, figures in sorted((each for each in reports if each[1]), key=lambda e: e[0].order):
        for figure in figures:
            key = figure.measure, post.terms & names.places
            if not (series := _continued(known[key], figure)):
                known[key].append(Series(*key, {figure.value: [post]}))
            elif figure.exceeded and figure.value < series.latest:
                series.echoes.append(post)
            else:
                series.reports.setdefault(figure.value, []).append(post)
    every = (each for own in known.values() for each in own)
    return [each for each in every if len(each.reports) > 1 or each.echoes]


def _continued(known: list[Series], figure: Figure) -> Series | None:
    """The nearest total. A toll far below one is another incident's, or that one was a rumour."""
    if repeated := next((each for each in known if figure.value in each.reports), None):
        return repeated
    may_fall = figure.revised or figure.measure not in ONLY_GROW
    possible = [each for each in known if may_fall or figure.value >= each.latest * MOST_FALL]
    return min(possible, key=lambda each: abs(math.log(figure.value / each.latest)), default=None)


def _value(number: str, scale: str | None) -> int:
    base = float(terms.NUMBER_WORDS.get(number, number).replace(",", "")[:15])
    return round(base * _SCALES.get(scale or "", 1))
