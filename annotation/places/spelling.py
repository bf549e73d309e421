"""When two spellings are the same place name, and how a post is cut to look for one."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

from annotation.words import HANDLE, LINK, UNSPACED, unescaped

_WORD = regex.compile(rf"(#?)([[\p{{L}}\p{{M}}\d_]--[{UNSPACED}]]+|[{UNSPACED}]\p{{M}}*)", regex.V1)
# An @ also counts after a letter, so that an e-mail address names no place.
_NOT_PROSE = regex.compile(rf"{LINK}|(?i:www\.)\S*|@{HANDLE}")
_IN_HASHTAG = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\d_]+|\d+")
# Accents and Arabic vowels, which people leave out. Other scripts' marks are part of the word.
_OPTIONAL = regex.compile(r"[\u0300-\u036f\u064b-\u0652\u0640]")
_PLAIN = str.maketrans({"ø": "o", "đ": "d", "ł": "l", "ı": "i", "æ": "ae", "ʻ": "", "ʼ": ""})
_SHORT = {"sta": "santa", "sto": "santo", "st": "saint", "mt": "mount", "ft": "fort"}


class Word(NamedTuple):
    key: str
    text: str
    gap: str  # what stands between it and the word before
    hashtag: str = ""  # the whole of the one that it is part of


@lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    word = _OPTIONAL.sub("", unicodedata.normalize("NFKD", word).casefold()).translate(_PLAIN)
    return _SHORT.get(word, word)


def key(name: str) -> str:
    return " ".join(filter(None, (fold(word) for _, word in _WORD.findall(name))))


def cut(text: str) -> list[Word]:
    """Without links and mentions, and with #PrayForTacloban as three words."""
    parts = _WORD.split(_NOT_PROSE.sub("|", unescaped(text)))
    words = []
    for gap, sign, word in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        if not sign:
            words.append(Word(fold(word), word, gap))
            continue
        for index, piece in enumerate(_IN_HASHTAG.findall(word)):
            words.append(Word(fold(piece), piece, "" if index else gap, word))
    return words
