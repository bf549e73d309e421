"""The two deviation tests (Nguyen, 2024, equation 3.3)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from monitoring.tracking.graph import Numbers

LEAST_RELEVANCE_DEVIATION = -1.3  # not among the event's least relevant tenth
LEAST_RATIO_DEVIATION = 1.05  # among the stream's top 15%


class Spread(NamedTuple):
    """A running mean and standard deviation."""

    seen: float = 0
    mean: float = 0
    variance: float = 0

    def including(self, values: Numbers, memory: float = np.inf) -> "Spread":
        """The earlier values weigh as `memory` values at most."""
        if not len(values):
            return self
        seen = min(self.seen, memory) + len(values)
        share, shift = len(values) / seen, float(values.mean()) - self.mean
        within = (1 - share) * self.variance + share * float(values.var())
        return Spread(seen, self.mean + share * shift, within + share * (1 - share) * shift**2)

    def deviation(self, values: Numbers) -> Numbers:
        return (values - self.mean) / max(self.variance**0.5, 1e-12)


def passed(
    relevance: Numbers, ratio: Numbers, of_event: Spread, of_all: Spread
) -> NDArray[np.bool_]:
    """Whether each post is as relevant as the event's posts are, and its ratio is an outlier."""
    usual = of_event.deviation(relevance) >= LEAST_RELEVANCE_DEVIATION
    return usual & (of_all.deviation(ratio) >= LEAST_RATIO_DEVIATION) & (of_all.seen > 0)
