"""The table of query strategies. Importing it is cheap: modAL is loaded on first use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from jobs.problem import Problem
from learning.interface import Floats

Rows = NDArray[np.intp]

_NEAR_DUPLICATE = 0.5  # cosine of centred vectors
_NEIGHBOURS = 20


@dataclass(frozen=True)
class Pool:
    """The candidates, a row each, as a strategy sees them."""

    scores: Floats  # [candidates, classes]
    vectors: Floats  # centred, of unit length
    labelled: Floats  # the vectors of labelled posts
    titles: Sequence[str]  # the classes, as people read them
    multi_label: bool
    random: np.random.Generator

    def predict_proba(self, rows: Rows) -> Floats:
        """All that modAL asks of a classifier."""
        if not self.multi_label:
            return self.scores[rows]
        closest = self.scores[rows, np.abs(self.scores[rows] - 0.5).argmin(axis=1)]
        return np.c_[closest, 1 - closest]

    def doubt(self, row: int) -> str:
        """What the model is unsure of, for the annotator."""
        scores = self.scores[row]
        if self.multi_label or len(scores) == 1:
            return f"The model can't tell if “{self.titles[np.abs(scores - 0.5).argmin()]}” fits."
        first, second = (self.titles[index] for index in np.argsort(-scores)[:2])
        if scores.max() > 0.8:
            return f"The model thinks “{first}”, but is surer of most other posts."
        return f"The model is torn between “{first}” and “{second}”."


@dataclass(frozen=True)
class Strategy:
    title: str
    summary: str
    rank: Callable[[Pool, int], Rows]  # that many rows, the best first
    guided: bool = True  # whether the cold start and the hunt for rare classes go with it


def _by_modal(name: str, lowest_first: bool = False) -> Callable[[Pool, int], Rows]:
    def rank(pool: Pool, count: int) -> Rows:
        sampling = getattr(import_module("modAL.uncertainty"), name)
        # modAL asserts when asked for more than there is, and returns its picks unsorted.
        everything = np.arange(len(pool.scores))
        rows, values = sampling(pool, everything, n_instances=min(count, len(everything)))
        return rows[np.argsort(values if lowest_first else -values, kind="stable")]

    return rank


_margin = _by_modal("margin_sampling", lowest_first=True)


def _diverse(pool: Pool, count: int) -> Rows:
    """Close calls that many other posts resemble. A near-duplicate waits until the rest are out."""
    rows = _margin(pool, 3 * count)
    vectors = pool.vectors[rows]
    top_two = np.sort(pool.predict_proba(rows), axis=1)[:, -2:]
    neighbours = np.sort(vectors @ pool.vectors.T, axis=1)[:, -_NEIGHBOURS:]
    cost = top_two[:, -1] - top_two[:, 0] - neighbours.mean(axis=1)
    nearest = (vectors @ pool.labelled.T).max(axis=1, initial=0)
    order = []
    for _ in range(min(count, len(rows))):
        best = int((cost + 2 * (nearest > _NEAR_DUPLICATE)).argmin())
        order.append(best)
        cost[best] = np.inf
        nearest = np.maximum(nearest, vectors @ vectors[best])
    return rows[order]


def _random(pool: Pool, count: int) -> Rows:
    return pool.random.permutation(len(pool.scores))[:count]


STRATEGIES = {
    "diverse": Strategy("Diverse", "Close calls among typical posts, no two alike.", _diverse),
    "margin": Strategy("Margin", "Posts whose two likeliest classes are closest.", _margin),
    "entropy": Strategy(
        "Entropy", "Posts whose scores are spread most evenly.", _by_modal("entropy_sampling")
    ),
    "least-confidence": Strategy(
        "Least confidence",
        "Posts whose likeliest class scores lowest.",
        _by_modal("uncertainty_sampling"),
    ),
    "random": Strategy("Random", "A fair sample, whatever the model thinks.", _random, False),
}
DEFAULT = "diverse"


def named(name: str) -> Strategy:
    """The strategy of that name, or the default for a blank."""
    if name and name not in STRATEGIES:
        raise Problem(f"There is no strategy “{name}”. Use one of {', '.join(STRATEGIES)}.")
    return STRATEGIES[name or DEFAULT]
