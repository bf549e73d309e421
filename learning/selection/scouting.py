"""Picks that uncertainty would miss: typical posts at the start, and rare classes throughout."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from learning.interface import Floats
from learning.selection.strategies import Pool, Rows

Counts = NDArray[np.int64]  # labels per class

_FEWEST, _PLENTY = 5, 50
_SHARE_OF_MEAN = 0.3
_CLUSTERED = 1000


def scarce(counts: Counts) -> Rows:
    """The classes that need more examples, the neediest first."""
    enough = np.clip(_SHARE_OF_MEAN * counts.mean(), _FEWEST, _PLENTY)
    order = np.argsort(counts, kind="stable")
    return order[counts[order] < enough]


def hunt(pool: Pool, counts: Counts) -> Iterator[tuple[int, str]]:
    """The likeliest post of each scarce class in turn, for as long as it is likely at all."""
    wanted = scarce(counts)
    # A class that the event does not have must not cost every other label for ever.
    chance = 1 / max(len(counts), 2)
    for rows in np.argsort(-pool.scores[:, wanted], axis=0, kind="stable"):
        likely = pool.scores[rows, wanted] > chance
        if not likely.any():
            return
        for row, index in zip(rows[likely].tolist(), wanted[likely], strict=True):
            have = {0: "no example", 1: "one example"}.get(counts[index], "few examples")
            yield row, f"It may be “{pool.titles[index]}”, which has {have} so far."


def typical(pool: Pool) -> Iterator[tuple[int, str]]:
    """The centres of the pool's clusters that no label is near yet, by greedy facility location."""
    rows = pool.random.permutation(len(pool.vectors))[:_CLUSTERED]
    vectors = pool.vectors[rows]
    alike = vectors @ vectors.T
    covering = pool.labelled @ vectors.T
    while (gains := _gains(alike, covering)).any():
        best = gains.argmax()
        covering = np.r_[covering, alike[[best]]]
        yield int(rows[best]), "It is typical of many posts that nobody has labelled yet."


def coverage(pool: Pool, rows: Sequence[int], known: Floats) -> Floats:
    """For each row, how much of the pool it resembles more than any known vector does."""
    sample = pool.vectors[:_CLUSTERED].T
    return _gains(pool.vectors[rows] @ sample, known @ sample)


def _gains(alike: Floats, covering: Floats) -> Floats:
    return (alike - covering.max(axis=0, initial=0)).clip(0).sum(axis=1)
