"""The phrases that a model leans on for each class, which is where its shortcuts show."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import regex

from annotation.words import Tokens
from learning.models import unpack
from learning.serving import Served

SAMPLE = 4000
FEWEST_POSTS = 3
_EDGES = regex.compile(r"^[^\w#]+|\W+$")


@dataclass(frozen=True)
class Phrase:
    text: str
    posts: int  # of this class, among those looked at
    attention: float  # the mean share of a post's attention that it draws
    share: float  # of the posts that have it, how many are given this class


def of_model(served: Served, count: int = 12) -> dict[int, list[Phrase]]:
    """By class id, from a random sample of the version's stored predictions."""
    read = served.version.project.wordings.filter(prediction__basis=served.basis)
    sample = read.order_by("digest").values_list(
        "joined_tokens", "prediction__packed_attention", "prediction__classes"
    )
    return leaned_on(
        (
            (tuple(joined.split()), unpack(attention).tolist(), classes[0])
            for joined, attention, classes in sample[:SAMPLE]
            if attention is not None
        ),
        count,
    )


def leaned_on(
    readings: Iterable[tuple[Tokens, Sequence[float], int]], count: int
) -> dict[int, list[Phrase]]:
    """Rank by attention drawn, times how much likelier the phrase makes the class.

    The second factor keeps out words such as "the", in any language, without a list of them.
    """
    drawn: defaultdict[int, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    posts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    everywhere: Counter[str] = Counter()
    class_sizes: Counter[int] = Counter()
    for tokens, attention, given in readings:
        found = dict(_phrases(tokens, attention))
        for text, weight in found.items():
            drawn[given][text] += weight
        posts[given].update(found.keys())
        everywhere.update(found.keys())
        class_sizes[given] += 1

    leading = {}
    for given, size in class_sizes.items():
        usual = size / class_sizes.total()
        phrases = [
            Phrase(text, n, drawn[given][text] / n, n / everywhere[text])
            for text, n in posts[given].items()
            if n >= FEWEST_POSTS and n / everywhere[text] > usual
        ]
        phrases.sort(key=lambda p: -p.posts * p.attention * math.log(p.share / usual) ** 2)
        leading[given] = _without_echoes(phrases, count)
    return leading


def _phrases(tokens: Tokens, attention: Sequence[float]) -> Iterator[tuple[str, float]]:
    bare = [token if token.isalpha() else _EDGES.sub("", token) for token in tokens]
    for index, word in enumerate(bare):
        if word:
            yield word, attention[index]
            if index and bare[index - 1]:
                yield f"{bare[index - 1]} {word}", attention[index - 1] + attention[index]


def _without_echoes(phrases: Iterable[Phrase], count: int) -> list[Phrase]:
    """Once "death toll" is listed, "toll" and "toll rises" add nothing."""
    kept: list[Phrase] = []
    used: set[str] = set()
    for phrase in phrases:
        if len(kept) < count and used.isdisjoint(phrase.text.split()):
            kept.append(phrase)
            used.update(phrase.text.split())
    return kept
