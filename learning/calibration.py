"""From a learner's logits to honest probabilities, and from those to an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_expit, log_softmax, softmax

from learning.interface import Floats

# How many posts' worth of evidence it takes to move a setting half way from its default.
_TEMPERATURE_DOUBT = 10
_THRESHOLD_DOUBT = 10
_OFFSET_DOUBT = 1
# How much more a missed class matters than a false one. Scores also sag as an event moves on.
_RECALL = 1.8
_LOWEST_THRESHOLD = 0.02


@dataclass(frozen=True)
class Calibration:
    """Temperature scaling (Guo et al., 2017). If a post has several classes, each class also has
    an offset to its logit, and a threshold.

    `Calibration(**dataclasses.asdict(calibration))` survives a trip through JSON.
    """

    multi_label: bool = False
    temperature: float = 1.0
    thresholds: Sequence[float] = ()  # 0.5 each if empty
    offsets: Sequence[float] = ()  # 0 each if empty

    def scores(self, logits: Floats) -> Floats:
        """Probabilities from logits, with the classes on the last axis."""
        scaled = np.asarray(logits, np.float32) / np.float32(self.temperature)
        if self.multi_label:
            return expit(scaled + np.asarray(self.offsets or 0, np.float32))
        return softmax(scaled, axis=-1)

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
    if not multi_label:
        return Calibration(False, _temperature(logits, truth, temperature))
    scaled = _with_offsets(logits, truth, temperature)
    return replace(scaled, thresholds=tuple(map(_threshold, scaled.scores(logits).T)))


def indicators(answers: Sequence[Sequence[int]], classes: int) -> NDArray[np.bool_]:
    """[posts, classes], true where the post has the class."""
    truth = np.zeros((len(answers), classes), bool)
    for row, answer in enumerate(answers):
        truth[row, list(answer)] = True
    return truth


def _temperature(logits: Floats, truth: NDArray[np.bool_], expected: float) -> float:
    def loss(shift: float) -> float:
        scaled = logits.astype(float) / (expected * np.exp(shift))
        # Without the prior, a handful of posts that are all right would ask for certainty.
        return float(_TEMPERATURE_DOUBT * shift**2 / 4 - log_softmax(scaled, axis=1)[truth].sum())

    return float(expected * np.exp(minimize_scalar(loss, bounds=(-5, 5), method="bounded").x))


def _with_offsets(logits: Floats, truth: NDArray[np.bool_], expected: float) -> Calibration:
    """Learners weigh rare classes up, which no one temperature can undo."""
    doubts = np.r_[_TEMPERATURE_DOUBT, np.full(truth.shape[1], _OFFSET_DOUBT)]

    def loss(shifts: NDArray) -> tuple[float, NDArray]:
        scaled = logits.astype(float) / (expected * np.exp(shifts[0]))
        moved = scaled + shifts[1:]
        likelihood, errors = log_expit(np.where(truth, moved, -moved)).sum(), expit(moved) - truth
        slope = np.r_[-(errors * scaled).sum(), errors.sum(axis=0)]
        return doubts @ shifts**2 / 4 - likelihood, doubts * shifts / 2 + slope

    best = minimize(loss, np.zeros(len(doubts)), jac=True, bounds=[(-5, 5)] * len(doubts)).x
    return Calibration(True, float(expected * np.exp(best[0])), offsets=tuple(best[1:].tolist()))


def _threshold(scores: Floats) -> float:
    """The cut with the best expected F-measure, drawn toward 0.5 while there are few posts.

    For calibrated scores that cut is the best F-measure over 1 + β² (Lipton et al., 2014). It
    rests on every score, where the best observed cut of a rare class rests on two or three posts.
    """
    found = np.cumsum(np.sort(scores)[::-1], dtype=float)
    best = (found / (np.arange(1, len(found) + 1) + _RECALL**2 * found[-1])).max()
    drawn = (len(found) * best + _THRESHOLD_DOUBT * 0.5) / (len(found) + _THRESHOLD_DOUBT)
    return max(float(drawn), _LOWEST_THRESHOLD)
