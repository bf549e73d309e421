"""A ridge head for posts with several classes, each told from the rest by itself."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from learning.interface import ClassInfo
from learning.quick import ridge

_LABELS_TO_HALVE = 1500
_WORDS = np.float32(0.6)  # beside the vectors, which carry over better to new posts


def label_weight(labels: int) -> float:
    """Such labels are noisy, and mostly say no. As they pile up, each counts for less beside the
    ridge's penalty and the classes' own words."""
    return 1 / (1 + labels / _LABELS_TO_HALVE)


def solve(
    features: ridge.Features,
    truth: NDArray[np.bool_],
    weights: NDArray,
    classes: Sequence[ClassInfo],
) -> ridge.Head:
    """A class's own posts count for more if it is rare, and more again if it is actionable."""
    lift = np.sqrt(weights.sum() / (weights @ truth)) * [info.weight for info in classes]
    damped = replace(features, terms=features.terms * _WORDS)
    head = ridge.solve(damped, truth - 0.5, weights[:, None] * np.where(truth, lift, 1))
    return replace(head, ngrams=head.ngrams * _WORDS)
