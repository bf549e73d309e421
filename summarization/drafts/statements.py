"""What an English text states, as far as its words show: each term, and whether it is denied."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby

import regex

from summarization.drafts import prose
from summarization.summarizers import terms
from summarization.summarizers.figures import MEASURES


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_NEGATORS = _words(
    """no not never none nobody nothing neither nor without cannot cant dont doesnt didnt isnt
    arent wasnt wont hasnt denies denied deny"""
)
_HEDGES = _words(
    """may might could if unless feared fear fears possible possibly likely expected suspected
    reportedly allegedly alleged estimated would"""
)
# These put a whole post in doubt.
_DENIALS = _words("rumour rumours rumor rumors false fake hoax untrue debunked unconfirmed")
_JOINING = _words("and but while whereas as")
_PREPOSITIONS = _words("in at on near after before from across by with for during since into via")
_SAYING_NOTHING = (terms.STOP_WORDS | _words("people person persons")) - _words("out up will")
_MEASURES = {name: regex.compile(words) for name, words in MEASURES.items()}
_MEASURES["dead"] = regex.compile(f"{MEASURES['dead']}|kill|killing|die|dies")

_SPELLED = {
    word: value
    for values, words in (
        (range(10), "zero one two three four five six seven eight nine"),
        (range(10, 16), "ten eleven twelve thirteen fourteen fifteen"),
        (range(16, 20), "sixteen seventeen eighteen nineteen"),
        (range(20, 100, 10), "twenty thirty forty fifty sixty seventy eighty ninety"),
    )
    for value, word in zip(values, words.split(), strict=True)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SUFFIXES = {"k": 10**3, "m": 10**6, "bn": 10**9}
_VAGUE = [f"{each}s" for each in _SCALES]
_UNIT, _SCALE = "|".join(_SPELLED), "|".join(_SCALES)
_DIGITS = rf"\d+(?:[.,:]\d+)*(?:(?:{'|'.join(_SUFFIXES)})\b)?"
_TOKEN = regex.compile(
    rf"""(?P<nobody>\bno[ -]one\b)
    |(?P<number>(?:{_DIGITS}|\b(?:{_UNIT}|{_SCALE})\b)
        (?:[ -](?:{_SCALE})\b|(?<=ty|{_SCALE})[ -](?:(?<=(?:{_SCALE})[ ])and[ ])?(?:{_UNIT})\b)*
        |\b(?:{"|".join(_VAGUE)})\b)
    |\p{{L}}[\p{{L}}\p{{M}}]*(?:['’]\p{{L}}+)?|[%$€£:]
    |(?P<stop>[,;|()\[\]—]|\s[-–]\s|\.\.+)""",
    regex.IGNORECASE | regex.VERBOSE,
)


@dataclass(frozen=True)
class Word:
    term: str  # a stem, a measure such as "dead", or a number's value. Empty where a phrase ends.
    number: bool = False
    capital: bool = False
    negated: bool = False
    doubted: bool = False  # it is feared, possible, asked about, or called a rumour


Clause = list[Word]


def read(text: str) -> list[Clause]:
    denied = not _DENIALS.isdisjoint(regex.findall(r"\p{L}+", text.lower()))
    clauses = []
    for sentence in prose.sentences(text):
        for ending, own in groupby(_TOKEN.finditer(sentence), key=_ends_clause):
            tokens = list(own)
            hedged = any(each[0] != "May" and each[0].lower() in _HEDGES for each in tokens)
            if not ending:
                clauses.append(list(_clause(tokens, denied or hedged or "?" in sentence)))
    return clauses


def _ends_clause(token: regex.Match[str]) -> bool:
    return bool(token["stop"]) or token[0].lower() in _JOINING


def _clause(tokens: list[regex.Match[str]], doubted: bool) -> Iterator[Word]:
    """A "no" reaches to the end of its phrase: in "no deaths in Cebu", Cebu is not denied."""
    negated = False
    for token in tokens:
        word = token[0].lower().replace("’", "'")
        bare = word.partition("'")[0]
        if token["nobody"] or word in _NEGATORS or word.endswith("n't"):
            negated = True
        elif token["number"]:
            value = _value(word)
            yield Word(value, number=True, negated=negated, doubted=doubted)
            negated |= value == "0"
        elif word in _PREPOSITIONS or word == ":":
            negated = False
            yield Word("")
        elif bare not in _SAYING_NOTHING or (token[0].isupper() and bare in ("us", "who")):
            yield Word(_term(bare), False, token[0][0].isupper(), negated, doubted)


def _term(word: str) -> str:
    measure = next((name for name, words in _MEASURES.items() if words.fullmatch(word)), "")
    return measure or next(iter(terms.in_token(word)), word)


def _value(number: str) -> str:
    """The same for "1,200", "1.2k" and "twelve hundred". A time or "dozens" is only itself."""
    total = group = Decimal(0)
    for part in regex.findall(r"[\d.,:]+|\p{L}+", number):
        if scale := _SCALES.get(part) or _SUFFIXES.get(part):
            group = (group or Decimal(1)) * scale
            if scale >= 1000:
                total, group = total + group, Decimal(0)
        elif part in _SPELLED:
            group += _SPELLED[part]
        elif regex.fullmatch(r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,9})?", part):
            group += Decimal(part.replace(",", ""))
        elif part != "and":
            return number
    return f"{(total + group).normalize():f}"
