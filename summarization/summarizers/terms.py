"""The units that a briefing is measured in: words for its length, terms for what it says."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

import regex
import Stemmer

from annotation import words

STOP_WORDS = frozenset(
    """a about after again all also am amp an and any are aren as at be because been before being
    between both but by can could d did didn do does doesn doing don during each for from get gets
    got had has have having he her here hers him his how i if im in into is isn it its just ll m may
    me might mine more most much must my myself nor now of on once one only or other our ours out
    over own per re rt s same say said says shall she should so some still such t than that the
    their theirs them then there these they this those though through to too u until up upon ur us
    ve very via w was wasn we were what when where which while who whom why will with won would yet
    you your yours""".split()  # noqa: SIM905
)

_SPELLED = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
NUMBER_WORDS = {word: str(number) for number, word in enumerate(_SPELLED, 1)}

_LINK_OR_MENTION = re.compile(r"https?://\S*|(?<!\w)@\w+", re.IGNORECASE)
_RUN = re.compile(r"\w+")
_UNSPACED = regex.compile(r"[\p{LineBreak=ID}\p{LineBreak=CJ}\p{LineBreak=SA}]")
_TERM = regex.compile(r"\d+(?:[.,:]\d+)*|\p{L}[\p{L}\p{M}\d]*")
_THOUSANDS = re.compile(r",(?=\d{3}\b)")


def word_count(text: str) -> int:
    """The most words that a reader could find in the text.

    One counts between spaces, another also cuts "7.4" and "left-wing" and leaves links out, and
    a third counts each Chinese character. A limit that holds for this number holds for all three.
    """
    spaced = len(text.split())
    if not text.isascii() and _UNSPACED.search(text):
        spaced = max(spaced, len(words.split(text)))
    return max(spaced, len(_RUN.findall(_LINK_OR_MENTION.sub(" ", text))), 1)


def of(tokens: Iterable[str]) -> frozenset[str]:
    return frozenset(chain.from_iterable(map(in_token, tokens)))


def is_numeral(term: str) -> bool:
    return term[0].isdigit()


@lru_cache(maxsize=1 << 17)
def in_token(token: str) -> tuple[str, ...]:
    """The stems of its content words and its numerals, so that "#floods," meets "flooding"."""
    found = (
        NUMBER_WORDS.get(term, term) for term in _TERM.findall(token) if term not in STOP_WORDS
    )
    return tuple(_THOUSANDS.sub("", term) if is_numeral(term) else _stem(term) for term in found)


def _stem(word: str) -> str:
    # A stemmer may not be shared between threads, and takes less time to make than to run.
    return Stemmer.Stemmer("english", 0).stemWord(word)
