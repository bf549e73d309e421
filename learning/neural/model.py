"""A trained model at work, without torch."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.special import softmax

from annotation.words import Tokens
from jobs.problem import Problem
from learning.encoders.pieces import Cutter
from learning.encoders.runtime import Graph, Outputs, Runner, per_text
from learning.interface import Floats, Reading, unit
from learning.metrics import only
from learning.neural import rationales
from learning.neural.card import Card
from learning.neural.lexicon import Glance, Lexicon
from learning.neural.settings import KINDS
from learning.urgency import readings_of

RATIONALES_TO_TAG = 10  # with fewer, the attention marks words better than the tagger does
RATIONALES_TO_SUGGEST = 50


@dataclass(frozen=True)
class Stages:
    cutter: Cutter
    runners: Sequence[Runner]
    tags: bool  # whether the tagger has learned enough to be asked

    def glance(self, texts: Sequence[Tokens]) -> list[Glance]:
        first = self._glance(self.runners[0], texts)
        if len(self.runners) == 1:
            return first
        second = self._glance(self.runners[1], [only(one.seen, one.rationale) for one in first])
        return [
            two._replace(rationale=one.rationale) for one, two in zip(first, second, strict=True)
        ]

    def _glance(self, runner: Runner, texts: Sequence[Tokens]) -> list[Glance]:
        return list(map(self._pooled, texts, per_text(runner, self.cutter, texts)))

    def _pooled(self, text: Tokens, words: Outputs) -> Glance:
        attention = softmax(words["salience"])
        if self.tags:
            chances = rationales.chances(words["tags"], words["edges"])
        else:
            chances = rationales.standing_out(attention)
        rationale = rationales.likeliest(chances) if text else ()
        evidence = attention @ np.hstack([words["evidence"], words["urgency"]])
        return Glance(text, evidence, attention[: len(text)], rationale, attention @ words["words"])


@dataclass(frozen=True)
class NeuralModel:
    card: Card
    stages: Stages
    lexicon: Lexicon

    @property
    def suggests_rationales(self) -> bool:
        """Whether correcting its rationales is likely to be less work than marking them afresh."""
        return self.card.rationales >= RATIONALES_TO_SUGGEST

    def read(self, texts: Sequence[Tokens]) -> list[Reading]:
        if not texts:
            return []
        distinct = list(dict.fromkeys(texts))
        glances = self.stages.glance(distinct)
        evidence = self.lexicon.evidence(glances)
        answers = readings_of(evidence, self.card.calibration, self.card.urgency)
        readings = {
            text: replace(answer, rationale=glance.rationale, attention=glance.attention)
            for text, answer, glance in zip(distinct, answers, glances, strict=True)
        }
        return [readings[text] for text in texts]

    def vectors(self, texts: Sequence[Tokens]) -> Floats:
        """RACLC's unit vectors, which are close for posts that report the same thing."""
        if not KINDS[self.card.kind].contrastive:
            raise Problem(f"A {self.card.kind} model has no contrastive vectors. Train raclc.")
        if not texts:
            return self.vectors([()])[:0]
        outputs = per_text(self.stages.runners[0], self.stages.cutter, texts)
        sums = np.stack([words["vectors"].sum(axis=0) for words in outputs])
        return unit(sums)


def load(folder: Path, gpu: bool = False) -> NeuralModel:
    """With `gpu`, it uses one if there is one, and only then imports torch."""
    card = Card.load(folder)
    return NeuralModel(card, load_stages(folder, card, gpu), Lexicon.load(folder))


def load_stages(folder: Path, card: Card, gpu: bool, count: int | None = None) -> Stages:
    stages = card.stages[:count]
    runners: list[Runner] = []
    if gpu and shutil.which("nvidia-smi"):
        from learning.neural import weights

        if weights.best_device().type == "cuda":
            runners = [weights.TorchRunner(weights.restore(folder, card, s)) for s in stages]
    runners = runners or [Graph(folder / f"{stage}.onnx", alone=True) for stage in stages]
    return Stages(Cutter.load(folder), runners, tags=card.rationales >= RATIONALES_TO_TAG)
