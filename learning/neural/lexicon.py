"""Evidence from spelling: a linear model over each word's n-grams, weighted by its attention.

It is fitted apart from the network, so the two err differently and their sum beats either.
A word that gets no attention adds nothing here, which keeps the attention map faithful.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from annotation.words import Tokens
from learning.interface import Floats
from learning.neural.card import LEXICON

FEATURES = 1 << 18
_STRENGTH = 3.0  # of an SVM's margin, in the network's logits
_RIDGE_PENALTY = 3.0


@dataclass(frozen=True)
class Lexicon:
    rarity: Floats  # [features], the inverse document frequency, or 0 if never seen
    weights: Floats  # [features seen, classes], and a last column for the priority

    @classmethod
    def fit(
        cls,
        texts: Sequence[Tokens],
        attention: Sequence[Floats],
        truth: NDArray[np.bool_],
        priorities: tuple[Floats, Floats] | None = None,
    ) -> Self:
        """`priorities` are a regression's targets, and the weight of each."""
        bags = _bags(texts, attention)
        posts = np.bincount(bags.indices, minlength=FEATURES)
        rarity = np.where(posts, 1 + np.log((1 + len(texts)) / (1 + posts)), 0).astype(np.float32)
        weights = np.zeros((np.count_nonzero(rarity), truth.shape[1]), np.float32)
        urgency = np.zeros((len(weights), 1), np.float32)
        learnable = truth.any(axis=0) & ~truth.all(axis=0)
        if weights.size and learnable.any():
            features = _features(bags, rarity)
            svm = LinearSVC(fit_intercept=False, class_weight="balanced", random_state=0)
            for index in np.flatnonzero(learnable):
                weights[:, index] = _STRENGTH * svm.fit(features, truth[:, index]).coef_[0]
            # Most margins are negative, so a zero would favour a class that has no example.
            weights[:, ~truth.any(axis=0)] = weights[:, learnable].mean(axis=1, keepdims=True)
            if priorities and priorities[1].any():
                ridge = Ridge(_RIDGE_PENALTY, fit_intercept=False)
                urgency[:, 0] = ridge.fit(features, *priorities).coef_
        return cls(rarity, np.hstack([weights, urgency]))

    def evidence(self, texts: Sequence[Tokens], attention: Sequence[Floats]) -> Floats:
        if not texts or not self.weights.size:
            return np.zeros((len(texts), self.weights.shape[1]), np.float32)
        return _features(_bags(texts, attention), self.rarity) @ self.weights

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**load_file(folder / LEXICON))

    def save(self, folder: Path) -> None:
        save_file(vars(self), folder / LEXICON)


def _features(bags: sparse.csr_matrix, rarity: Floats) -> sparse.csr_matrix:
    seen = np.flatnonzero(rarity)
    return normalize(bags[:, seen] @ sparse.diags(rarity[seen]))


def _bags(texts: Sequence[Tokens], attention: Sequence[Floats]) -> sparse.csr_matrix:
    """[posts, features]. A pair of words gets the attention of its less attended half."""
    units: dict[Tokens, int] = {(): 0}
    rows, columns, weights = [], [], []
    for row, (text, own) in enumerate(zip(texts, attention, strict=True)):
        for unit in (*zip(text), *pairwise(text)):
            rows.append(row)
            columns.append(units.setdefault(unit, len(units)))
        weights += [*own.tolist(), *np.minimum(own[:-1], own[1:]).tolist()]
    attended = sparse.csr_matrix((weights, (rows, columns)), (len(texts), len(units)), np.float32)
    hasher = FeatureHasher(FEATURES, input_type="string", dtype=np.float32, alternate_sign=False)
    return attended @ hasher.transform(map(_ngrams, units))


def _ngrams(unit: Tokens) -> Iterator[str]:
    yield "=" + " ".join(unit)
    if len(unit) == 1:
        word = f" {unit[0][:40]} "
        yield from (word[i : i + n] for n in range(2, 6) for i in range(len(word) - n + 1))
