"""Reads the public evaluation data, from the folder that a benchmark is given."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from annotation import words
from annotation.words import Tokens
from learning.interface import ClassInfo, Dataset, Example

EVENTS = ("nepal", "hagupit")
HUMAID_EVENTS = ("cyclone_idai_2019", "hurricane_harvey_2017")
FOLDS = range(5)
IRRELEVANT = "not_related_or_irrelevant"

Post = dict[str, Any]


@dataclass(frozen=True)
class Fold:
    data: Dataset
    test: Sequence[Example]


def fold(folder: Path, event: str, number: int, budget: float = 0.5) -> Fold:
    """One of the five fixed splits of Nepal or Hagupit, with that share of `train`'s rationales.

    A half is the split's own `with_rationales`. Smaller budgets are nested inside it.
    """
    posts = {post["id"]: post for post in read(folder / "rationales" / f"{event}.jsonl")}
    split = json.loads((folder / "rationales" / f"{event}.folds.json").read_bytes())[number]
    classes = classes_of(list(posts.values()))
    half = set(split["with_rationales"])
    shuffled = np.random.default_rng(number).permutation(split["train"]).tolist()
    by_turn = sorted(shuffled, key=lambda key: key not in half)
    seen = half if budget == 0.5 else set(by_turn[: round(budget * len(by_turn))])

    def part(name: str) -> list[Example]:
        return [example(posts[key], classes) for key in split[name]]

    train = [
        whole if key in seen else replace(whole, rationale=None)
        for key, whole in zip(split["train"], part("train"), strict=True)
    ]
    return Fold(Dataset(classes, train, part("valid")), part("test"))


def humaid(folder: Path, event: str) -> Fold:
    """An event with rare classes and no rationales. It has no `valid` posts."""
    train, test = (read(folder / "humaid" / f"{event}-{part}.jsonl") for part in ("train", "test"))
    classes = classes_of(train + test)
    data = Dataset(classes, [example(post, classes) for post in train])
    return Fold(data, [example(post, classes) for post in test])


def pool(folder: Path) -> list[Tokens]:
    """The distinct texts of Hagupit's stream, without the labelled file's ids and texts."""
    labelled = read(folder / "rationales" / "hagupit.jsonl")
    ids, texts = {post["id"] for post in labelled}, {words.tokens(p["text"]) for p in labelled}
    stream = read(folder / "stream" / "hagupit.jsonl")
    distinct = dict.fromkeys(words.tokens(post["text"]) for post in stream if post["id"] not in ids)
    return [tokens for tokens in distinct if tokens not in texts]


@cache
def read(path: Path) -> list[Post]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def classes_of(posts: Sequence[Post]) -> list[ClassInfo]:
    names = sorted({post["label"] for post in posts})
    return [ClassInfo(name, needs_rationale=name != IRRELEVANT) for name in names]


def example(post: Post, classes: Sequence[ClassInfo]) -> Example:
    read_words = words.read_words(post["text"])
    spans = post.get("rationales")
    return Example(
        tokens=tuple(word.token for word in read_words),
        classes=([info.name for info in classes].index(post["label"]),),
        rationale=None if spans is None else words.overlapping(read_words, spans),
    )


def spliced(folder: Path) -> Iterator[str]:
    """Endless posts of a real length and vocabulary: one half of a post, and one of another."""
    texts, pick = pool(folder), random.Random(0)
    while True:
        first, second = pick.choices(texts, k=2)
        yield " ".join(first[: len(first) // 2] + second[len(second) // 2 :])
