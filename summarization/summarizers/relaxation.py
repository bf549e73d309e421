"""A Lagrangian relaxation of the coverage program: which posts matter, and how good it can get.

Give each concept a price, at most its weight, that every post holding it earns. What is left is
a knapsack, whose fractional optimum bounds the program from above at any prices. Subgradient
steps lower the price of a concept that is covered twice and raise that of one left out. Each step
is two sparse products, so thousands of posts are ranked in less time than a solver needs to read
them.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from summarization.summarizers.coverage import Coverage

STEPS = 150
FIRST_STEP = 0.3
LAST_STEP = 0.003


class Relaxed(NamedTuple):
    bound: float
    margins: NDArray[np.float64]  # no choice that has post i is worth more than bound + margins[i]


def relax(model: "Coverage") -> Relaxed:
    members = np.array([quota.posts for quota in model.quotas], float)
    members = members.reshape(len(model.quotas), len(model.lengths))
    minimums = np.array([quota.minimum for quota in model.quotas], float)
    prices, bonuses = model.weights.copy(), np.zeros(len(minimums))
    best = Relaxed(np.inf, np.zeros(len(model.lengths)))
    for step in np.geomspace(FIRST_STEP, LAST_STEP, STEPS):
        profits = model.rewards + model.holds @ prices + bonuses @ members
        taken, shares, per_word = _knapsack(profits, model.lengths, model.limit)
        earned = profits[taken] @ shares
        bound = earned + (model.weights - prices).sum() - bonuses @ minimums
        if bound < best.bound:
            best = Relaxed(float(bound), profits - per_word * model.lengths)
        spare = np.clip(shares @ model.holds[taken] - 1, -1, 2)
        prices = np.clip(prices - step * model.weights * spare, 0, model.weights)
        short = np.clip(minimums - members[:, taken] @ shares, -1, 1)
        bonuses = np.maximum(bonuses + step * short * earned / len(taken), 0)
    return best


def _knapsack(
    profits: NDArray[np.float64], lengths: NDArray[np.intp], limit: int
) -> tuple[NDArray[np.intp], NDArray[np.float64], float]:
    """The posts taken, the share taken of each, and what the last word of the limit earns."""
    density = profits / lengths
    most = min(limit // int(lengths.min()) + 1, len(lengths))
    top = np.argpartition(-density, most - 1)[:most]
    top = top[np.argsort(-density[top], kind="stable")]
    ends = np.cumsum(lengths[top])
    shares = np.clip((limit - ends) / lengths[top] + 1, 0, 1)
    count = max(int(np.count_nonzero(shares)), 1)
    return top[:count], shares[:count], float(density[top[count - 1]]) if ends[-1] >= limit else 0
