"""Finds the labels that the quick model, trained without them, confidently contradicts."""

from dataclasses import dataclass

import numpy as np

from learning import calibration, plateau, quick
from learning.interface import Dataset, Embed, Report

SURE = 0.8


@dataclass(frozen=True)
class Suspect:
    row: int  # in `Dataset.train`
    suggested: tuple[int, ...]
    confidence: float


def suspects(data: Dataset, embed: Embed, report: Report) -> list[Suspect]:
    """The surest first. It takes at least `plateau.FEWEST_LABELS` labels."""
    logits = np.zeros((len(data.train), len(data.classes)), np.float32)
    for done, (part, rows) in enumerate(plateau.folds(data)):
        report("Looking for mistakes", done / plateau.FOLDS)
        model = quick.refit(part, embed)
        logits[rows] = model.logits([data.train[row].tokens for row in rows])
    answers = [example.classes for example in data.train]
    calibrated = calibration.fit(logits, answers, data.multi_label, model.calibration.temperature)
    scores = calibrated.scores(logits)
    truth = calibration.indicators(answers, len(data.classes))

    # With several classes a post, the model can also be sure that a given class is absent.
    against = np.where(truth, 1 - scores if data.multi_label else 0, scores)
    found = []
    for row in np.flatnonzero(against.max(axis=1) >= SURE).tolist():
        mended = truth[row] ^ (against[row] >= SURE)
        suggested = np.flatnonzero(mended).tolist() if data.multi_label else []
        suggested = suggested or [int(scores[row].argmax())]
        if tuple(suggested) != answers[row]:
            found.append(Suspect(row, tuple(suggested), float(against[row].max())))
    return sorted(found, key=lambda suspect: -suspect.confidence)
