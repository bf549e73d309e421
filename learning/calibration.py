"""From a learner's logits to honest probabilities, and from those to an answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_expit, log_softmax, softmax

from learning.interface import Floats

# How many posts' worth of evidence it takes to move a setting half way from its default.
_TEMPERATURE_DOUBT = 10
_THRESHOLD_DOUBT = 5


@dataclass(frozen=True)
class Calibration:
    """Temperature scaling (Guo et al., 2017), and a threshold per class if a post has several.

    `Calibration(**dataclasses.asdict(calibration))` survives a trip through JSON.
    """

    multi_label: bool = False
    temperature: float = 1.0
    thresholds: Sequence[float] = ()  # 0.5 each if empty

    def scores(self, logits: Floats) -> Floats:
        """Probabilities from logits, with the classes on the last axis."""
        scaled = np.asarray(logits, np.float32) / np.float32(self.temperature)
        return expit(scaled) if self.multi_label else softmax(scaled, axis=-1)

    def decide(self, scores: Floats) -> tuple[int, ...]:
        """One text's classes, the likeliest first. The likeliest stands in if none passes."""
        if self.multi_label:
            passed = np.flatnonzero(scores >= np.asarray(self.thresholds or 0.5))
            if passed.size:
                return tuple(passed[np.argsort(-scores[passed], kind="stable")].tolist())
        return (int(scores.argmax()),)


def fit(
    logits: Floats, answers: Sequence[Sequence[int]], multi_label: bool, temperature: float = 1.0
) -> Calibration:
    """Calibrate on posts that the learner has not seen: a row of logits and the classes of each.

    With few posts the result stays near `temperature`, and with none it is that.
    """
    if not answers:
        return Calibration(multi_label, temperature)
    truth = indicators(answers, logits.shape[1])
    scaled = Calibration(multi_label, _temperature(logits, truth, multi_label, temperature))
    if not multi_label:
        return scaled
    thresholds = tuple(map(_threshold, scaled.scores(logits).T, truth.T))
    return Calibration(multi_label, scaled.temperature, thresholds)


def indicators(answers: Sequence[Sequence[int]], classes: int) -> NDArray[np.bool_]:
    """[posts, classes], true where the post has the class."""
    truth = np.zeros((len(answers), classes), bool)
    for row, answer in enumerate(answers):
        truth[row, list(answer)] = True
    return truth


def _temperature(
    logits: Floats, truth: NDArray[np.bool_], multi_label: bool, expected: float
) -> float:
    def loss(shift: float) -> float:
        scaled = logits.astype(float) / (expected * np.exp(shift))
        if multi_label:
            likelihood = log_expit(np.where(truth, scaled, -scaled)).sum()
        else:
            likelihood = log_softmax(scaled, axis=1)[truth].sum()
        # Without the prior, a handful of posts that are all right would ask for certainty.
        return float(_TEMPERATURE_DOUBT * shift**2 / 4 - likelihood)

    return float(expected * np.exp(minimize_scalar(loss, bounds=(-5, 5), method="bounded").x))


def _threshold(scores: Floats, truth: NDArray[np.bool_]) -> float:
    """The cut with the best F1, drawn toward 0.5 for a class with few posts."""
    positives = int(truth.sum())
    if not positives:
        return 0.5
    order = np.argsort(-scores)
    f1 = 2 * np.cumsum(truth[order]) / (np.arange(1, len(order) + 1) + positives)
    ranked, last = np.append(scores[order], 0), int(f1.argmax())
    best = (ranked[last] + ranked[last + 1]) / 2
    return float((positives * best + _THRESHOLD_DOUBT * 0.5) / (positives + _THRESHOLD_DOUBT))
