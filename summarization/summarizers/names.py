"""The names and places in a set of posts, told from how the posts themselves write each word.

No list is needed, so it works for a village that no gazetteer has, and in any language. It errs
toward calling a word a name, which at worst keeps two posts apart that say the same.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import filterfalse

import regex

from annotation.words import HANDLE, LINK
from summarization.summarizers import terms
from summarization.summarizers.candidates import Candidate

MOST_POSTS = 3000
# A name in this share of the posts is the event's own, such as the storm's or the country's.
EVERYWHERE = 0.1
EVERYWHERE_POSTS = 20

_WORD = regex.compile(r"(?<![#\w])\p{L}[\p{L}\p{M}]+")
_NOT_PROSE = regex.compile(rf"{LINK}|@{HANDLE}|&\w+;")
_PLACED = regex.compile(
    r"\b(?:in|at|near|across|outside|around|en|em)\s+(?:the\s+)?"
    r"(?:(?:north|south|east|west)(?:ern)?\s+|central\s+)?#?(\p{L}+(?:\s+\p{Lu}\p{Ll}+)?)",
    regex.IGNORECASE | regex.V0,
)
# What follows "in" or "at" and is no place.
_NOWHERE = terms.of(
    """least risk need danger total wake aftermath case time night morning home flood flooding storm
    quake earthquake typhoon cyclone hurricane fire attack""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Names:
    common: frozenset[str]  # terms that are not names, or that tell no two posts apart
    places: frozenset[str]

    def in_terms(self, own: frozenset[str]) -> frozenset[str]:
        """A post's names and numerals."""
        return own - self.common


def learn(posts: Sequence[Candidate], listed: Iterable[str] = ()) -> Names:
    """`listed` has words that a gazetteer has found to be places in these posts."""
    sample = posts[:: len(posts) // MOST_POSTS + 1]
    written: Counter[str] = Counter()
    placed: Counter[str] = Counter()
    for post in sample:
        prose = _NOT_PROSE.sub(" ", post.text)
        written.update(_WORD.findall(prose))
        for phrase in _PLACED.findall(prose):
            first, *rest = phrase.split()
            # Someone who uses capitals would have given a place one.
            if not first.islower() or prose.islower():
                placed.update(terms.of(map(str.lower, [first, *filter(str.istitle, rest)])))
    seen: Counter[str] = Counter()
    lower: Counter[str] = Counter()
    for word, count in written.items():
        for term in filterfalse(terms.is_numeral, terms.in_token(word.lower())):
            seen[term] += count
            lower[term] += count * word.islower()
    having = Counter(term for post in sample for term in post.terms)

    ordinary = {term for term in seen if lower[term] > seen[term] / 4}
    places = {
        term
        for term, count in placed.items()
        if not (term in _NOWHERE or terms.is_numeral(term))
        and count >= seen[term] * (0.6 if term in ordinary else 0.1)
    }
    places |= terms.of(listed) - ordinary
    enough = max(EVERYWHERE * len(sample), EVERYWHERE_POSTS)
    everywhere = {term for term, count in having.items() if count >= enough}
    # Of the places that most posts name, only the first is the event's area: the rest lie in it.
    inside = set(sorted(places & everywhere, key=lambda term: (-having[term], term))[1:])
    everywhere -= inside | {term for term in everywhere if terms.is_numeral(term)}
    # So are the hashtags that are made of its names.
    roots = [term for term in everywhere - ordinary if len(term) > 3]
    everywhere |= {term for term in having if any(root in term for root in roots)} - seen.keys()
    return Names(frozenset((ordinary - places) | everywhere), frozenset(places - everywhere))
