"""What the formats of other annotation tools share: classes, and spans that carry a tag."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from annotation import words
from annotation.records import Fields
from annotation.words import Word

TAG = "rationale"
_UNBROKEN = re.compile(r"\S+")
_NOT_CLASSES = {TAG, "rationales", "evidence"}
# These tools can't tell "no word matters" from "nobody was asked", so an extra field does.
_NO_WORDS = "no_word_matters"


def answer(classes: Sequence[Any], spans: Sequence[Sequence[Any]], extras: Fields) -> Fields:
    """Where a post has spans and no class, the spans' tags are its classes."""
    tags = [tag for _, _, tag in spans if tag and str(tag).lower() not in _NOT_CLASSES]
    fields = {name: value for name, value in extras.items() if name != _NO_WORDS}
    if classes or tags:
        fields["label"] = list(classes or tags)
    if spans or extras.get(_NO_WORDS):
        fields["rationales"] = [(start, end) for start, end, _ in spans]
    return fields


def extras(fields: Fields) -> Fields:
    """The fields that the tool has no place of its own for."""
    rest = {k: v for k, v in fields.items() if k not in ("text", "label", "labels", "rationales")}
    return rest | {_NO_WORDS: True} if fields.get("rationales") == [] else rest


def tokens(text: str, spans: Sequence[Sequence[int]]) -> list[Word]:
    """Words and the punctuation between them, cut so that no span starts or ends inside one."""
    pairs = [*spans, *((word.start, word.end) for word in words.split(text))]
    edges = {0, len(text), *(edge for pair in pairs for edge in pair)}
    return [
        Word(*found.span(), found[0])
        for start, end in pairwise(sorted(edges))
        for found in _UNBROKEN.finditer(text, start, end)
    ]
