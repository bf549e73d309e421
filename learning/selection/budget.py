"""Spends the rationale budget: a count at once, and a share on the worthiest posts.

The queue's first posts are its most typical, and teach a tagger more than its later ones.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_MOST_SAVED = 3


@dataclass(frozen=True)
class Budget:
    """A share of the labels, or a count in its place, and how far the project has come."""

    share: float = 0.5
    count: int | None = None
    labels: int = 0
    used: int = 0


def spend(budget: Budget, worths: NDArray) -> list[bool]:
    """Which posts of a shortlist to ask. Wherever an annotator stops, the budget holds."""
    if budget.count is not None:
        return [budget.used + ahead < budget.count for ahead in range(len(worths))]
    bar = np.quantile(worths, 1 - budget.share)
    asked, used = [], budget.used
    for ahead, worth in enumerate(worths, 1):
        saved = budget.share * (budget.labels + ahead) - used
        asked.append(bool(saved >= 1 and (worth >= bar or saved >= _MOST_SAVED)))
        used += asked[-1]
    return asked
