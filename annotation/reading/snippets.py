"""Finds rationales that were given as pieces of the text, copied or retyped, not as offsets."""

import re
from difflib import SequenceMatcher

from annotation.words import Span, runs, unescaped

SEPARATOR = re.compile(r"\[SEP\]|[\r\n]+", re.IGNORECASE)
_WORD = re.compile(r"&#?\w+;|\w+")
_LEAST_FOUND = 0.6  # of a snippet's letters
_MOST_WORDS = 500  # aligning is quadratic


def locate(text: str, snippet: str, after: int = 0) -> list[Span]:
    """Where the snippet is, preferably past `after`. Several spans if it leaves words out."""
    pattern = re.escape(snippet)
    for exact in (re.compile(rf"(?<!\w){pattern}(?!\w)"), re.compile(pattern, re.IGNORECASE)):
        if found := exact.search(text, after) or exact.search(text):
            return [found.span()]
    places = [each for each in _WORD.finditer(text) if _plain(each[0])][:_MOST_WORDS]
    wanted = [word for each in _WORD.findall(snippet) if (word := _plain(each))][:_MOST_WORDS]
    present = [_plain(each[0]) for each in places]
    marked: list[int] = []
    letters = 0
    for step, start, end, first, last in SequenceMatcher(
        None, present, wanted, autojunk=False
    ).get_opcodes():
        if step == "equal" or _retyped(present[start:end], wanted[first:last]):
            marked += range(start, end)
            letters += sum(map(len, wanted[first:last]))
    if not marked or letters < _LEAST_FOUND * sum(map(len, wanted)):
        return []
    return [(places[first].start(), places[last].end()) for first, last in runs(marked)]


def _plain(word: str) -> str:
    return "".join(filter(str.isalnum, unescaped(word).casefold()))


def _retyped(words: list[str], typed: list[str]) -> bool:
    return SequenceMatcher(None, "".join(words), "".join(typed)).ratio() >= 0.75
