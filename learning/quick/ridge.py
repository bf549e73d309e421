"""Weighted ridge regression over vectors and n-grams, for all classes at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from learning.interface import Floats

PENALTY = 3.0
_TOLERANCE = 0.01
_MOST_STEPS = 60


@dataclass(frozen=True)
class Head:
    vectors: Floats  # [dimensions, classes]
    ngrams: Floats  # [n-grams, classes]

    def beside(self, other: "Head") -> "Head":
        return Head(np.c_[self.vectors, other.vectors], np.c_[self.ngrams, other.ngrams])


@dataclass(frozen=True)
class Features:
    vectors: Floats  # [texts, dimensions]
    terms: csr_array  # [texts, terms]
    spellings: csr_array  # [terms, n-grams]

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> "Features":
        return Features(self.vectors[rows], self.terms[rows], self.spellings)

    def logits(self, head: Head) -> Floats:
        return self.vectors @ head.vectors + self.terms @ (self.spellings @ head.ngrams)

    def summed(self, shares: Floats) -> Head:
        """The head that is these shares [texts, classes] of the texts' own features."""
        return Head(self.vectors.T @ shares, self.spellings.T @ (self.terms.T @ shares))


def solve(features: Features, targets: NDArray, weights: NDArray) -> Head:
    """Conjugate gradients on the dual. Targets are [texts, classes]; weights broadcast to that.

    SciPy's solvers take one class at a time, which reads the features once for each.
    """
    root = np.sqrt(weights).astype(np.float32)
    residual = root * targets.astype(np.float32)
    solution, direction = np.zeros_like(residual), residual.copy()
    size = _dot(residual, residual)
    enough = _TOLERANCE**2 * size
    for _ in range(_MOST_STEPS):
        if (size <= enough).all():
            break
        image = root * features.logits(features.summed(root * direction)) + PENALTY * direction
        step = size / _dot(direction, image)
        solution += step * direction
        residual -= step * image
        size, before = _dot(residual, residual), size
        direction = residual + size / before * direction
    return features.summed(root * solution)


def _dot(left: Floats, right: Floats) -> Floats:
    # A class that has converged exactly must not divide zero by zero.
    return np.einsum("tc,tc->c", left, right).clip(1e-20)
