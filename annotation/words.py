"""The one place where text is cut into words, and where spans and words are converted.

Offsets are Unicode code points into the unaltered text, end-exclusive. A model reads *tokens*:
the words in lower case, with their punctuation, and without links, mentions or a leading "RT".
Reposts have the same tokens, so whatever they share is stored as token indices.
"""

import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import chain, count, groupby
from operator import attrgetter
from typing import NamedTuple

import regex

from jobs.problem import Problem

Span = tuple[int, int]
Tokens = tuple[str, ...]

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
LINK = r"(?i:https?://)[!-~]*…?"
HANDLE = r"\w+(?:[.@-]\w+)*"  # also ana.bsky.social and ana@mastodon.social
MENTION = rf"(?<!\w)@{HANDLE}"
# A link, one character of a script that is written without spaces, or a run of anything else.
_CHUNK = regex.compile(rf"{LINK}|(?=[{UNSPACED}])\X|(?:(?!{LINK})[^\s{UNSPACED}])+")
_NOT_READ = regex.compile(rf"{LINK}|^www\.\S+|{MENTION}")
_REPOST = regex.compile(r"\s*(?:RT\s+@\S+\s*)+", regex.IGNORECASE)
# The commonest things between spaces, whose tokens are plain to see: a word of ASCII without
# &, / or @, a whole link, a whole mention.
_USUAL = re.compile(r"(?P<word>(?!www\.)[!-%'-.0-?A-~]+)|https?://[!-~]*|@\w+:?", re.ASCII)
_OPENING = "\"'([{“‘«¿¡「"
_CLOSING = "\"')]}”’».,;:!?…」。、،؟"
_ENDS_IN_ENTITY = regex.compile(r"&#?\w+$")
_ENDLESS_ENTITY = re.compile(r"&#[0-9]{100,};?")


class Word(NamedTuple):
    """A markable piece of a post. Its offsets leave out the punctuation around it."""

    start: int
    end: int
    token: str  # empty if models do not read this word


class Piece(NamedTuple):
    """A word, or what lies between two words, as a page shows it."""

    text: str  # entities read as their characters, so its length may differ from end - start
    start: int
    end: int
    word: bool
    token_index: int | None


def unescaped(text: str) -> str:
    """With its entities as characters. `html` alone raises on one of thousands of digits."""
    return html.unescape(_ENDLESS_ENTITY.sub("\ufffd", text)) if "&" in text else text


def split(text: str) -> list[Word]:
    body = _body_start(text)
    words = []
    for match in _CHUNK.finditer(text):
        chunk, offset = match[0], match.start()
        start, end = _core(chunk)
        words.append(Word(offset + start, offset + end, _token(chunk) if offset >= body else ""))
    return words


def tokens(text: str) -> Tokens:
    return tuple(chain.from_iterable(map(_tokens_in, text[_body_start(text) :].split(" "))))


def read_words(text: str) -> list[Word]:
    """The words that models read: the word at an index has the token at that index."""
    return [word for word in split(text) if word.token]


def pieces(text: str) -> list[Piece]:
    """The whole text in order, so that a page can draw it without computing an offset."""
    found: list[Piece] = []
    at, token_indices = 0, count()
    for start, end, token in split(text):
        if at < start:
            found.append(Piece(unescaped(text[at:start]), at, start, False, None))
        index = next(token_indices) if token else None
        found.append(Piece(unescaped(text[start:end]), start, end, True, index))
        at = end
    if at < len(text):
        found.append(Piece(text[at:], at, len(text), False, None))
    return found


def overlapping(words: Sequence[Word], spans: Iterable[Sequence[int]]) -> tuple[int, ...]:
    """The indices of the words that any of the spans touches."""
    touched: set[int] = set()
    for start, end in spans:
        first = bisect_right(words, start, key=attrgetter("end"))
        touched.update(range(first, bisect_left(words, end, key=attrgetter("start"))))
    return tuple(sorted(touched))


def overlap_f1(one: Collection[int], other: Collection[int]) -> float:
    """How far two rationales of one text agree. Two empty ones agree in full."""
    total = len(one) + len(other)
    return 2 * len(set(one) & set(other)) / total if total else 1.0


def runs(indices: Iterable[int]) -> list[tuple[int, int]]:
    """The first and the last index of each run of neighbours."""
    grouped = groupby(enumerate(sorted(indices)), key=lambda pair: pair[1] - pair[0])
    members = ([index for _, index in run] for _, run in grouped)
    return [(run[0], run[-1]) for run in members]


def spans_of(text: str, token_indices: Iterable[int]) -> list[Span]:
    """Spans over these tokens in this text. No span runs across a link or a mention."""
    words = split(text)
    positions = [position for position, word in enumerate(words) if word.token]
    marked = (positions[index] for index in token_indices)
    return [(words[first].start, words[last].end) for first, last in runs(marked)]


def checked_spans(text: str, spans: Iterable[Sequence[int]]) -> list[Span]:
    """The spans in order and with overlaps joined, or a Problem that names the bad one."""
    joined: list[Span] = []
    for start, end in sorted((start, end) for start, end in spans):
        if start >= end:
            fault = "is empty" if start == end else "is reversed"
            raise Problem(f"The span [{start}, {end}] {fault}: its start must be before its end.")
        if start < 0 or end > len(text):
            raise Problem(
                f"The span [{start}, {end}] lies outside its text, which has {len(text)} "
                "characters. Offsets count Unicode code points from 0."
            )
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def _body_start(text: str) -> int:
    prefix = _REPOST.match(text)
    return prefix.end() if prefix else 0


@lru_cache(maxsize=1 << 17)
def _tokens_in(run: str) -> Tokens:
    """No chunk holds a space, so the runs between spaces can be read, and cached, one by one."""
    if usual := _USUAL.fullmatch(run):  # only a short cut, which halves the time
        return (run.lower(),) if usual["word"] else ()
    return tuple(filter(None, map(_token, _CHUNK.findall(run))))


@lru_cache(maxsize=1 << 17)
def _token(chunk: str) -> str:
    rest, dropped = _NOT_READ.subn("", chunk)
    if dropped and not any(map(str.isalnum, rest)):
        return ""
    # Decoding can yield white space (&nbsp;), which a token never holds.
    return "".join(unicodedata.normalize("NFKC", unescaped(rest)).lower().split())


@lru_cache(maxsize=1 << 16)
def _core(chunk: str) -> Span:
    start = len(chunk) - len(chunk.lstrip(_OPENING))
    end = len(chunk.rstrip(_CLOSING))
    if start >= end:
        return 0, len(chunk)
    if chunk[end : end + 1] == ";" and _ENDS_IN_ENTITY.search(chunk, endpos=end):
        end += 1
    return start, end
