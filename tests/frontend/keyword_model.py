"""A learner that knows the story's phrases by heart, so that tests of pages need no training."""

from dataclasses import replace

import numpy as np

from annotation import ingest
from learning import predictions, training
from learning.interface import Reading
from learning.learners import LEARNERS
from learning.serving import Served
from tests import story

KEYWORDS = [set(" ".join(phrases).split()) for phrases in story.PHRASES.values()]


class KeywordModel:
    def __init__(self, explains):
        self.explains = explains

    def read(self, texts):
        return [self._read(tokens) for tokens in texts]

    def _read(self, tokens):
        evidence = np.exp([2 * sum(token in each for token in tokens) for each in KEYWORDS])
        evidence[-1] *= 2  # with no keyword, a post is irrelevant
        scores, best = (evidence / evidence.sum()).astype(np.float32), int(evidence.argmax())
        if not self.explains:
            return Reading(scores, (best,))
        rationale = tuple(at for at, token in enumerate(tokens) if token in KEYWORDS[best])
        weights = np.array([20 if at in rationale else 1 for at in range(len(tokens))], np.float32)
        return Reading(scores, (best,), rationale, weights / weights.sum())


def install(monkeypatch):
    for kind, learner in list(LEARNERS.items()):
        stand_in = replace(
            learner,
            train=lambda lesson: lesson.settings,
            load=lambda version, gpu, explains=learner.explains: KeywordModel(explains),
        )
        monkeypatch.setitem(LEARNERS, kind, stand_in)


def train(project, kind="fac-bert"):
    """A new live version that has read every post."""
    version = training.train(project, training.Options(kind), lambda stage, share: None)
    predictions.ensure(Served.of(version), project.wordings.all())
    return version


def labelled_and_trained(project, monkeypatch):
    """30 labels to train on, 12 to test on, and 6 posts with none."""
    install(monkeypatch)
    ingest.store(project, story.records(30))
    ingest.store(project, story.records(12, split="test", first=30))
    ingest.store(project, story.records(6, labelled=False, first=42))
    return train(project)
