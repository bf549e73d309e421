"""A post as the tracker holds it."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from annotation import words
from learning.interface import Embed, Floats
from summarization.summarizers import terms

MOST_CHARACTERS = 1000  # so that the tracker's memory is bounded whatever it is sent


@dataclass(slots=True)
class Seen:
    tokens: words.Tokens
    terms: tuple[str, ...]  # in order, each once
    tags: tuple[str, ...] = ()  # those of the terms that are hashtags
    vector: bytes = b""  # if the encoder has read it
    sampled: bool = False  # to stand for the background, should it be rejected
    score: float = 0  # the log-odds that it is about the event
    relevance: float = 0  # to the event's graph
    ratio: float = 0  # of that to its relevance to the background

    @classmethod
    def of(cls, tokens: words.Tokens) -> "Seen":
        found = dict.fromkeys(chain.from_iterable(map(terms.in_token, tokens)))
        if "#" not in "".join(tokens):
            return cls(tokens, tuple(found))
        tags = [term for token in tokens if "#" in token for term in terms.in_token(token)]
        return cls(tokens, tuple(found), tuple(tags))

    def as_json(self) -> list[Any]:
        vector = b64encode(self.vector).decode()
        return [" ".join(self.tokens), vector, self.sampled, self.score, self.relevance, self.ratio]

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Seen":
        joined, vector, *rest = fields
        post = cls.of(tuple(joined.split()))
        return cls(post.tokens, post.terms, post.tags, b64decode(vector), *rest)


def read(text: str) -> Seen:
    return Seen.of(words.tokens(text[:MOST_CHARACTERS]))


@cache
def everyday() -> tuple[Seen, ...]:
    """Invented chatter: the background before the stream has shown its own, or if it has none."""
    lines = Path(__file__).with_name("everyday.txt").read_text(encoding="utf-8").splitlines()
    return tuple(map(read, lines))


def encode(posts: Sequence[Seen], embed: Embed) -> None:
    """Give a vector to each that has none."""
    lacking = [post for post in posts if not post.vector]
    if texts := list(dict.fromkeys(post.tokens for post in lacking)):
        made = dict(zip(texts, embed(texts).astype("<f2"), strict=True))
        for post in lacking:
            post.vector = made[post.tokens].tobytes()


def encoded(posts: Sequence[Seen], embed: Embed) -> tuple[Seen, ...]:
    """Copies with vectors, for posts that other threads may be reading."""
    copies = tuple(map(replace, posts))
    encode(copies, embed)
    return copies


def vectors(posts: Sequence[Seen]) -> Floats:
    """A row for each of those that have one. At least one must."""
    packed = [post.vector for post in posts if post.vector]
    return np.frombuffer(b"".join(packed), "<f2").astype(np.float32).reshape(len(packed), -1)
