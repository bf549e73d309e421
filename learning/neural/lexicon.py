"""Evidence from spelling: a linear model over each word's n-grams, weighted by its attention.

It is fitted apart from the network, so the two err differently and their sum beats either.
A word that gets no attention adds nothing here, which keeps the attention map faithful.

With several classes a post, most are too rare for the network's head to learn in a few epochs. The
lexicon then also reads the attention-weighted sum of the word vectors, and has the larger say.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from annotation.words import Tokens
from learning.calibration import indicators
from learning.interface import Dataset, Floats
from learning.neural.card import LEXICON
from learning.quick import against_rest, examples, ridge
from learning.quick.model import head_input
from learning.urgency import Urgency

FEATURES = 1 << 18
# In the network's logits: an SVM's margin, and a ridge's output.
_SVM_STRENGTH, _RIDGE_STRENGTH = 1.5, 16.0
_HEAD_BESIDE_RIDGE = 0.1


class Glance(NamedTuple):
    """What the networks make of a text, before the lexicon has its say."""

    seen: Tokens  # the text as the deciding stage saw it
    evidence: Floats  # see `learning.urgency`
    attention: Floats
    rationale: tuple[int, ...]
    vector: Floats  # the sum of the words' vectors, each by its attention


@dataclass(frozen=True)
class Lexicon:
    """Its last axes have a column for each class, and a last one for the priority."""

    rarity: Floats  # [features], the inverse document frequency, or 0 if never seen
    weights: Floats  # [features seen, columns]
    centre: Floats  # [width], of the posts' vectors
    vectors: Floats  # [width + 1, columns]
    network: Floats  # [columns], how much the network's own evidence counts

    @classmethod
    def fit(
        cls,
        data: Dataset,
        glances: Sequence[Glance],
        described: Sequence[Glance],
        urgency: Urgency | None,
    ) -> Self:
        """`glances` are of the training posts, and `described` of the classes' `priors`."""
        read = [*described, *glances] if data.multi_label else glances
        bags = _bags(read)
        posts = np.bincount(bags.indices, minlength=FEATURES)
        rarity = np.where(posts, 1 + np.log((1 + len(read)) / (1 + posts)), 0).astype(np.float32)
        centre = np.mean([each.vector for each in glances or described], axis=0)
        columns = len(data.classes) + 1
        weights = np.zeros((np.count_nonzero(rarity), columns), np.float32)
        vectors = np.zeros((len(centre) + 1, columns), np.float32)
        lexicon = cls(rarity, weights, centre, vectors, np.ones(columns, np.float32))
        if not (glances and weights.size):
            return lexicon

        features = lexicon._features(read, bags)
        own = features.terms[-len(glances) :]
        if data.multi_label:
            head = _ridge(features, data)
            weights[:, :-1] = _RIDGE_STRENGTH * head.ngrams
            vectors[:, :-1] = _RIDGE_STRENGTH * head.vectors
            lexicon.network[:-1] = _HEAD_BESIDE_RIDGE
        else:
            weights[:, :-1] = _svm(own, indicators([e.classes for e in data.train], columns - 1))
        if urgency and (targets := urgency.targets(data.train))[1].any():
            weights[:, -1] = Ridge(ridge.PENALTY, fit_intercept=False).fit(own, *targets).coef_ / 2
            lexicon.network[-1] = 1 / 2
        return lexicon

    def evidence(self, glances: Sequence[Glance]) -> Floats:
        """The networks' and its own together."""
        if not glances:
            return self.vectors[:0]
        own = self._features(glances, _bags(glances)).logits(ridge.Head(self.vectors, self.weights))
        return own + self.network * np.array([glance.evidence for glance in glances])

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**load_file(folder / LEXICON))

    def save(self, folder: Path) -> None:
        save_file(vars(self), folder / LEXICON)

    def _features(self, glances: Sequence[Glance], bags: sparse.csr_matrix) -> ridge.Features:
        seen = np.flatnonzero(self.rarity)
        terms = bags[:, seen] @ sparse.diags(self.rarity[seen])
        return ridge.Features(
            head_input(np.array([glance.vector for glance in glances]), self.centre),
            sparse.csr_array(normalize(terms) if seen.size else terms),
            sparse.eye_array(len(seen), dtype=np.float32, format="csr"),
        )


def _svm(features: sparse.csr_array, truth: NDArray[np.bool_]) -> Floats:
    weights = np.zeros((features.shape[1], truth.shape[1]), np.float32)
    learnable = truth.any(axis=0) & ~truth.all(axis=0)
    if learnable.any():
        svm = LinearSVC(fit_intercept=False, class_weight="balanced", random_state=0)
        for index in np.flatnonzero(learnable):
            weights[:, index] = _SVM_STRENGTH * svm.fit(features, truth[:, index]).coef_[0]
        # Most margins are negative, so a zero would favour a class that has no example.
        weights[:, ~truth.any(axis=0)] = weights[:, learnable].mean(axis=1, keepdims=True)
    return weights


def _ridge(features: ridge.Features, data: Dataset) -> ridge.Head:
    priors, weights = examples.priors(data.classes)
    truth = indicators([each.classes for each in (*priors, *data.train)], len(data.classes))
    # The more labels the vectors were tuned on, the more they flatter those very labels.
    each = against_rest.label_weight(len(data.train))
    weighed = np.r_[np.array(weights) / each, np.full(len(data.train), each)]
    return against_rest.solve(features, truth, weighed, data.classes)


def _bags(glances: Sequence[Glance]) -> sparse.csr_matrix:
    """[posts, features]. A pair of words gets the attention of its less attended half."""
    units: dict[Tokens, int] = {(): 0}
    rows, columns, weights = [], [], []
    for row, glance in enumerate(glances):
        text, own = glance.seen, glance.attention
        for unit in (*zip(text), *pairwise(text)):
            rows.append(row)
            columns.append(units.setdefault(unit, len(units)))
        weights += [*own.tolist(), *np.minimum(own[:-1], own[1:]).tolist()]
    attended = sparse.csr_matrix((weights, (rows, columns)), (len(glances), len(units)), np.float32)
    hasher = FeatureHasher(FEATURES, input_type="string", dtype=np.float32, alternate_sign=False)
    return attended @ hasher.transform(map(_ngrams, units))


def _ngrams(unit: Tokens) -> Iterator[str]:
    yield "=" + " ".join(unit)
    if len(unit) == 1:
        word = f" {unit[0][:40]} "
        yield from (word[i : i + n] for n in range(2, 6) for i in range(len(word) - n + 1))
