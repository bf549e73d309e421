"""Spends the rationale budget on the posts whose words annotators have not judged yet."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from math import log1p

import numpy as np
from numpy.typing import NDArray

from annotation.words import Tokens
from learning.interface import Dataset, Floats

_PACE_OF_A_COUNT = 0.5
_MOST_SAVED = 3


@dataclass(frozen=True)
class Budget:
    """A share of the labels, or a count in its place, and how far the project has come."""

    share: float = 0.5
    count: int | None = None
    labels: int = 0
    used: int = 0

    @property
    def pace(self) -> float:
        return self.share if self.count is None else _PACE_OF_A_COUNT

    def earned(self, ahead: int) -> float:
        """How many rationales may have been given after this many more labels."""
        earned = self.pace * (self.labels + ahead)
        return earned if self.count is None else min(earned, self.count)


def spend(budget: Budget, worths: NDArray) -> list[bool]:
    """Which posts of a shortlist to ask. Wherever an annotator stops, the budget holds."""
    bar = np.quantile(worths, 1 - budget.pace)
    asked, used = [], budget.used
    for ahead, own in enumerate(worths, 1):
        saved = budget.earned(ahead) - used
        asked.append(bool(saved >= 1 and (own >= bar or saved >= _MOST_SAVED)))
        used += asked[-1]
    return asked


def worth(texts: Sequence[Tokens], scores: Floats, data: Dataset) -> NDArray:
    """How common each text's words are in the pool, less for each rationale that judged them.

    It is discounted by the chance that the text's class is exempt.
    """
    common = Counter(chain.from_iterable(data.unlabelled))
    judged = Counter(chain.from_iterable(e.tokens for e in data.train if e.rationale is not None))
    news = [sum(log1p(common[token]) / (1 + judged[token]) for token in text) for text in texts]
    return news * (scores @ [info.needs_rationale for info in data.classes]).clip(max=1)
