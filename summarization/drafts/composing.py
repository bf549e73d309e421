"""Has a writer turn posts into paragraphs, plain or per cluster, and checks each sentence."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
import regex

from learning.interface import Floats
from summarization.drafts import checking, prose

MOST_CLUSTERS = 4
WORDS_AT_ONCE = 250  # T5 learned on 512 pieces, and posts have nearly two to a word
FEWEST_WORDS = 4

# T5 fills its least length with the debris of headlines, as in "fire chief - ( )."
_STRAY_ENDING = regex.compile(r"(?:[\s:;,|–—-]|\(\s*\))+(?=[.!?]*$)")

Progress = Callable[[float], None]  # is told the share that is done


class Writer(Protocol):
    def write(self, text: str, progress: Progress) -> str: ...

    def embed(self, texts: Sequence[str]) -> Floats: ...


class Sentence(NamedTuple):
    text: str
    posts: list[int]  # indices


@dataclass
class Composition:
    paragraphs: list[list[Sentence]] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)  # by `checking.REASONS`


def compose(
    posts: Sequence[str],
    writer: Writer,
    clustered: bool,
    progress: Progress = lambda share: None,
) -> Composition:
    """`posts` are as `prose.of_post` gives them."""
    made, read = Composition(), [checking.Text(each) for each in posts]
    told: list[checking.Text] = []
    groups = clusters(posts, writer) if clustered else [list(range(len(posts)))]
    batches = [batch for group in groups for batch in _batches(group, posts)]
    for done, batch in enumerate(batches):

        def within(share: float, done: int = done) -> None:
            progress((done + share) / len(batches))

        within(0)
        paragraph = []
        for text in prose.sentences(writer.write(" ".join(posts[at] for at in batch), within)):
            verdict, said = checking.check(text, [read[at] for at in batch]), checking.Text(text)
            if verdict.reason or len(text.split()) < FEWEST_WORDS:
                made.dropped[verdict.reason or "fragment"] += 1
            elif not any(said.stated <= each.stated for each in told):
                told.append(said)
                paragraph.append(Sentence(_tidied(text), [batch[at] for at in verdict.posts]))
        made.paragraphs += [paragraph] if paragraph else []
    return made


def clusters(posts: Sequence[str], writer: Writer) -> list[list[int]]:
    """By k-means, with the k whose silhouette is best. The largest comes first."""
    from sklearn.cluster import KMeans  # slow to import
    from sklearn.metrics import silhouette_score

    counts = range(2, min(MOST_CLUSTERS, len(set(posts)) // 2) + 1)
    if not counts:
        return [list(range(len(posts)))]
    vectors = writer.embed(posts)
    tries = [KMeans(count, n_init=5, random_state=0).fit_predict(vectors) for count in counts]
    best = max(tries, key=lambda labels: silhouette_score(vectors, labels) if labels.any() else -1)
    return sorted(
        (np.flatnonzero(best == each).tolist() for each in set(best)), key=lambda g: -len(g)
    )


def _batches(group: list[int], posts: Sequence[str]) -> Iterator[list[int]]:
    """Of about equal length, so that the last is not a post by itself."""
    lengths = np.array([min(len(posts[at].split()), WORDS_AT_ONCE) for at in group])
    each = lengths.sum() / np.ceil(lengths.sum() / WORDS_AT_ONCE)
    batch_of = (lengths.cumsum() - lengths / 2) // each
    for batch in np.unique(batch_of):
        yield np.array(group)[batch_of == batch].tolist()


def _tidied(sentence: str) -> str:
    sentence = _STRAY_ENDING.sub("", sentence.lstrip("-–—:;,|. "))
    return sentence[:1].upper() + sentence[1:]
