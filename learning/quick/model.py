"""A fitted quick model: reading texts, saving and loading."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array

from annotation.words import Tokens
from learning.calibration import Calibration
from learning.interface import Embed, Floats, Reading, unit
from learning.quick import ngrams
from learning.quick.ridge import Features, Head
from learning.urgency import Urgency, readings_of

_WEIGHTS, _SETTINGS = "quick.safetensors", "quick.json"


@dataclass(frozen=True)
class QuickModel:
    embed: Embed
    centre: Floats  # the mean vector of the event's posts
    term_weights: dict[str, float]
    unseen_weight: float
    hashes: ngrams.Hashes
    head: Head  # with a last column for the priority
    calibration: Calibration
    urgency: Urgency | None

    def read(self, texts: Sequence[Tokens]) -> list[Reading]:
        return readings_of(self.evidence(texts), self.calibration, self.urgency)

    def scores(self, texts: Sequence[Tokens]) -> Floats:
        """[texts, classes] of calibrated probabilities."""
        return self.calibration.scores(self.logits(texts))

    def logits(self, texts: Sequence[Tokens]) -> Floats:
        return self.evidence(texts)[:, :-1]

    def word_logits(self, texts: Sequence[Tokens]) -> Floats:
        """The n-grams' part of the logits: rougher, but it needs no encoder."""
        terms, spellings = self._spelled(texts)
        return terms @ (spellings @ self.head.ngrams[:, :-1])

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {"centre": self.centre, "hashes": self.hashes, **vars(self.head)}
        save_file({name: np.ascontiguousarray(a) for name, a in arrays.items()}, folder / _WEIGHTS)
        settings = {
            "term_weights": self.term_weights,
            "unseen_weight": self.unseen_weight,
            "calibration": asdict(self.calibration),
            "urgency": self.urgency and asdict(self.urgency),
        }
        (folder / _SETTINGS).write_text(json.dumps(settings), encoding="utf-8")

    def evidence(self, texts: Sequence[Tokens]) -> Floats:
        """The logits, and last the regression of the priority."""
        if not texts:
            return self.head.vectors[:0]
        vectors = head_input(self.embed(texts), self.centre)
        return Features(vectors, *self._spelled(texts)).logits(self.head)

    def _spelled(self, texts: Sequence[Tokens]) -> tuple[csr_array, csr_array]:
        bag = ngrams.bag(texts)
        weights = np.array([self.term_weights.get(t, self.unseen_weight) for t in bag.terms], "f4")
        return ngrams.weighted(bag.present, weights), ngrams.spellings(bag.terms, self.hashes)[0]


def load(folder: Path, embed: Embed) -> QuickModel:
    """`embed` must be the encoder that the model was fitted with."""
    arrays = load_file(folder / _WEIGHTS)
    settings = json.loads((folder / _SETTINGS).read_bytes())
    return QuickModel(
        embed=embed,
        centre=arrays["centre"],
        term_weights=settings["term_weights"],
        unseen_weight=settings["unseen_weight"],
        hashes=arrays["hashes"],
        head=Head(arrays["vectors"], arrays["ngrams"]),
        calibration=Calibration(**settings["calibration"]),
        urgency=settings["urgency"] and Urgency(**settings["urgency"]),
    )


def centred(vectors: Floats, centre: Floats) -> Floats:
    """Unit vectors of what sets each text apart. An event's posts all point nearly one way."""
    return unit(vectors - centre)


def head_input(vectors: Floats, centre: Floats) -> Floats:
    """The centred vectors, and a constant whose weight is the intercept."""
    return np.pad(centred(vectors, centre), ((0, 0), (0, 1)), constant_values=0.3)
