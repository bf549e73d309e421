"""A post as the running text that T5 learned from, and a text as its sentences."""

import unicodedata

import regex

from annotation.words import HANDLE, MENTION, unescaped

_LINK = regex.compile(r"(?i:https?://|www\.)\S*|\bhttps?:?/?…")
_OPENING = regex.compile(rf"^\s*(?:(?:RT\s+)?[.\"“]?@{HANDLE}:?\s*)+", regex.IGNORECASE)
_MENTION = regex.compile(rf"(?:\b(?:via|RT|MT|cc|by|from)\s+)?{MENTION}:?")
_TAGGED_ON = regex.compile(r"(?<=[.!?])(?:\s*#\w+)+\s*$")
_CUT_OFF = regex.compile(r"\S*\.\.\.\s*$")
_PICTURE = regex.compile(r"[\p{So}\p{Sk}\p{Cf}\ufe0f--[°]]|#(?=\w)", regex.V1)
_ABBREVIATED = r"\b(?:\p{L}|(?i:st|mt|dr|mrs?|ms|gov|sen|rep|gen|lt|sgt|brgy|hwy|ave|dept|vs))\."
_BETWEEN_SENTENCES = regex.compile(rf"(?<=[.!?][\"”')]?)(?<!{_ABBREVIATED})\s+")
_LOOSE_STOP = regex.compile(r"\s+(?=[.,;:!?](?!\d))")


def of_post(text: str) -> str:
    """Without links, handles, emoji, or the word that a repost was cut off in."""
    text = _OPENING.sub("", _LINK.sub(" ", unescaped(text)))
    text = _TAGGED_ON.sub("", _MENTION.sub(" ", unicodedata.normalize("NFKC", text)))
    lines = (_PICTURE.sub("", each).split() for each in _CUT_OFF.sub("", text).splitlines())
    stripped = (" ".join(each).strip(" -–—:|,;>") for each in lines)
    ended = (each if each[-1] in ".!?" else f"{each}." for each in stripped if each)
    return _LOOSE_STOP.sub("", " ".join(ended))


def sentences(text: str) -> list[str]:
    return [each for each in _BETWEEN_SENTENCES.split(_LOOSE_STOP.sub("", text).strip()) if each]
