"""A post's priority, blended from a regression and from its classes (Zhou et al., 2019, 3.3).

Every learner's *evidence* has a row for each text: the logit of each class, and last the
regression of the priority.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from annotation import priorities
from learning import calibration
from learning.calibration import Calibration, indicators
from learning.interface import Example, Floats, Reading

FEWEST_PRIORITIES = 10
_REGRESSION_SHARE = 0.6
_LEVEL_DOUBT = 5  # the posts that it takes to move a class's level half way from the mean
_FEWEST_BEYOND = 3  # posts on either side of a border, to place it


@dataclass(frozen=True)
class Urgency:
    mean: float  # of the priorities that people gave; regressions predict the difference from it
    levels: Sequence[float]  # each class's mean priority, as such a difference
    scale: Sequence[Sequence[float]] = ()  # pairs of a blend and the priority shown for it

    @classmethod
    def fit(cls, examples: Sequence[Example], classes: int) -> Self | None:
        """None while there is too little to learn from."""
        given = [example for example in examples if example.priority is not None]
        values = np.array([example.priority for example in given])
        if len(given) < FEWEST_PRIORITIES or not np.ptp(values):
            return None
        truth = indicators([example.classes for example in given], classes)
        levels = (values - values.mean()) @ truth / (truth.sum(axis=0) + _LEVEL_DOUBT)
        return cls(float(values.mean()), levels.tolist())

    def targets(self, examples: Sequence[Example]) -> tuple[Floats, Floats]:
        """What a regression should predict, and 1 for each example where that is known."""
        given = np.array([example.priority for example in examples], np.float32)
        return np.nan_to_num(given - self.mean), np.isfinite(given).astype(np.float32)

    def blend(self, regressed: Floats, scores: Floats) -> Floats:
        typed = scores @ np.asarray(self.levels) / scores.sum(axis=1).clip(1e-6)
        return self.mean + _REGRESSION_SHARE * regressed + (1 - _REGRESSION_SHARE) * typed

    def shown(self, blends: Floats) -> list[float]:
        """From 0 to 1, in the blends' order."""
        scale = [(0, 0), *self.scale, (1 + 0.25 * bool(self.scale), 1)]
        return np.interp(blends, *np.transpose(scale)).round(5).tolist()

    def stretched(self, blends: Floats, examples: Sequence[Example]) -> Self:
        """Scaled so that texts with these blends get each level as often as people gave it.

        A regression hugs the mean, and by itself would never call anything critical.
        """
        given = np.array([e.priority for e in examples if e.priority is not None])
        scale = [(0.0, 0.0)]
        for low, high in pairwise(priorities.SCORES.values()) if given.size else ():
            below = float(np.mean(given <= low))
            if min(below, 1 - below) * len(blends) >= _FEWEST_BEYOND:
                blend = float(np.quantile(blends, below))
                if scale[-1][0] < blend < 1.25:
                    scale.append((blend, (low + high) / 2))
        return replace(self, scale=scale[1:])


def calibrated(
    evidence: Floats,
    valid: Sequence[Example],
    train: Sequence[Example],
    usual: Calibration,
    urgency: Urgency | None,
) -> tuple[Calibration, Urgency | None]:
    """Both fitted to a learner's evidence on the `valid` posts."""
    answers = [example.classes for example in valid]
    fitted = calibration.fit(evidence[:, :-1], answers, usual.multi_label, usual.temperature)
    if urgency and valid:
        blends = urgency.blend(evidence[:, -1], fitted.scores(evidence[:, :-1]))
        urgency = urgency.stretched(blends, train)
    return fitted, urgency


def readings_of(evidence: Floats, fitted: Calibration, urgency: Urgency | None) -> list[Reading]:
    scores = fitted.scores(evidence[:, :-1])
    shown = urgency and urgency.shown(urgency.blend(evidence[:, -1], scores))
    return [
        Reading(own, fitted.decide(own), priority=shown[row] if shown else None)
        for row, own in enumerate(scores)
    ]
