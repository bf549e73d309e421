"""The learning curve, and whether more labels or more rationales still pay."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from learning import quick
from learning.calibration import indicators
from learning.interface import Dataset, Embed, Example, Report

FEWEST_LABELS = 30
FEWEST_HELD_OUT = 100
FOLDS = 5
WORTHWHILE = 0.01  # of F1, for twice the work
_SHARES = 2 ** np.array([-4, -3, -2, -1.5, -1, -0.5, 0])
_FEWEST_ON_CURVE = 6
_RESAMPLES = 500


@dataclass(frozen=True)
class Point:
    labels: int
    macro_f1: float
    low: float  # the true value is between these two 95 times in 100
    high: float


@dataclass(frozen=True)
class Curve:
    points: list[Point]
    posts: int  # that it is measured on
    cross_validated: bool

    @property
    def method(self) -> str:
        if self.cross_validated:
            return (
                f"The quick model, cross-validated on {self.posts:,} training posts, as fewer "
                f"than {FEWEST_HELD_OUT} held-out posts have a label. The queue picks hard posts, "
                "so the true scores are probably higher."
            )
        return f"The quick model, measured on {self.posts:,} held-out posts."


@dataclass(frozen=True)
class Verdict:
    state: Literal["paying", "flat", "unclear"]
    text: str


def folds(data: Dataset) -> Iterator[tuple[Dataset, list[int]]]:
    """The data without a fifth of its labels, and the rows of that fifth, five times."""
    order = _shuffled_rows(data.train)
    for fold in range(FOLDS):
        kept = [data.train[row] for place, row in enumerate(order) if place % FOLDS != fold]
        yield replace(data, train=kept, valid=()), order[fold::FOLDS]


def learning_curve(
    data: Dataset, held_out: Sequence[Example], embed: Embed, report: Report
) -> tuple[Curve, Verdict]:
    """Fits growing random parts of the labels. It takes at least `FEWEST_LABELS` of them."""
    cross_validated = len(held_out) < FEWEST_HELD_OUT
    trials = [(replace(data, train=[data.train[r] for r in _shuffled_rows(data.train)]), held_out)]
    if cross_validated:
        trials = [(part, [data.train[row] for row in rows]) for part, rows in folds(data)]
    most = min(len(part.train) for part, _ in trials)
    sizes = [size for share in _SHARES if (size := round(share * most)) >= _FEWEST_ON_CURVE]

    truth = indicators([e.classes for _, judged in trials for e in judged], len(data.classes))
    # The first row is the posts as they are; the others resample them, alike for every size.
    counts = np.random.default_rng(0).exponential(size=(_RESAMPLES, len(truth)))
    counts[0] = 1
    scores: list[NDArray] = []
    for size in sizes:
        report("Drawing the learning curve", len(scores) / len(sizes))
        answers = []
        for part, judged in trials:
            model = quick.refit(replace(part, train=part.train[:size], valid=()), embed)
            answers += [each.classes for each in model.read([e.tokens for e in judged])]
        scores.append(_macro_f1(truth, indicators(answers, len(data.classes)), counts))

    points = [
        Point(size, float(own[0]), *np.quantile(own, [0.025, 0.975]).tolist())
        for size, own in zip(sizes, scores, strict=True)
    ]
    recent = np.array(sizes) >= most // 4
    gains = np.polyfit(np.log2(sizes)[recent], np.array(scores)[recent], 1)[0]
    verdict = _verdict("labels", "Macro-F1", gains[0], gains.std())
    return Curve(points, len(truth), cross_validated), verdict


def rationale_verdict(points: Sequence[tuple[int, float]]) -> Verdict:
    """From the trainings so far: how many rationales each had, and its Token-F1."""
    most = max((count for count, _ in points), default=0)
    recent = {count: score for count, score in points if count >= max(most / 4, 1)}
    if len(recent) < 3 or min(recent) > most / 1.5:
        return Verdict("unclear", "It takes a few more trainings to tell if rationales still pay.")
    line, spread = np.polyfit(np.log2(list(recent)), list(recent.values()), 1, cov=True)
    return _verdict("rationales", "Token-F1", line[0], spread[0, 0] ** 0.5)


def _verdict(what: str, measure: str, gain: float, error: float) -> Verdict:
    """`gain` is that of each recent doubling, and `error` its standard error."""
    lately = (
        f"doubling them lately changed {measure} by {100 * gain:+.1f} ± {100 * error:.1f} points"
    )
    if gain >= WORTHWHILE and gain > error:
        return Verdict("paying", f"More {what} still pay: {lately}.")
    if gain + error < 2 * WORTHWHILE:
        return Verdict("flat", f"More {what} have stopped paying: {lately}.")
    return Verdict("unclear", f"It is too early to tell if more {what} pay: {lately}.")


def _macro_f1(truth: NDArray[np.bool_], given: NDArray[np.bool_], counts: NDArray) -> NDArray:
    """One score for each row of `counts`, which says how often each post counts."""
    f1 = 2 * (counts @ (truth & given)) / (counts @ truth + counts @ given).clip(1e-9)
    return f1[:, truth.any(axis=0)].mean(axis=1)


def _shuffled_rows(examples: Sequence[Example]) -> list[int]:
    # By the text and not by a seed, so that new labels do not reshuffle the whole curve.
    return np.argsort([crc32(" ".join(each.tokens).encode()) for each in examples]).tolist()
