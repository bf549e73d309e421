"""Spends the rationale budget: a share on the worthiest of the queue's posts, a count on others.

The queue's posts are the puzzling ones, and a tagger that learns only from those marks ordinary
posts worse. A share leaves enough of both kinds. A count is scarce, so it goes to random posts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

_MOST_SAVED = 3
_DRAWN_SHARE = 0.5


@dataclass(frozen=True)
class Budget:
    """A share of the labels, or a count in its place, and how far the project has come."""

    share: float = 0.5
    count: int | None = None
    labels: int = 0
    used: int = 0


def spend_share(budget: Budget, worths: NDArray) -> list[bool]:
    """Which posts of a shortlist to ask. Wherever an annotator stops, the budget holds."""
    bar = np.quantile(worths, 1 - budget.share)
    asked, used = [], budget.used
    for ahead, worth in enumerate(worths, 1):
        saved = budget.share * (budget.labels + ahead) - used
        asked.append(bool(saved >= 1 and (worth >= bar or saved >= _MOST_SAVED)))
        used += asked[-1]
    return asked


def spend_count(
    left: int, chosen: Sequence[int], sample: int, random: np.random.Generator
) -> dict[int, bool]:
    """The shortlist with rows drawn from the first `sample` mixed in, which are the ones to ask."""
    share = max(_DRAWN_SHARE, left / max(sample, 1))  # a small pool must still use it up
    ranked, drawn = iter(chosen), iter(random.permutation(sample).tolist())
    asked: dict[int, bool] = {}
    for _ in chosen:
        wanted = left > 0 and random.random() < share
        offers = chain(drawn, ranked) if wanted else chain(ranked, drawn)
        asked[next(row for row in offers if row not in asked)] = wanted
        left -= wanted
    return asked
