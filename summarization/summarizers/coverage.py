"""The one integer program behind every briefing, and the one call to a solver.

    maximize    sum_i reward_i x_i + sum_k weight_k y_k
    subject to  sum_i length_i x_i <= limit
                y_k <= sum of x_i over the posts that hold concept k
                sum of x_i over a quota's posts >= its minimum

This is RATSUM (Nguyen, 2024, equations 4.4 to 4.7) and SCC (Rudra et al., 2018, equations 4 to
11). Both also force y_k up when a post is chosen and make it an integer. Weights are never
negative, so an optimum does both by itself.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pulp
from numpy.typing import NDArray
from scipy import sparse

from summarization.summarizers import graphs, relaxation

Indices = NDArray[np.intp]
Values = NDArray[np.float64]

SECONDS = 2.0
SOLVED_POSTS = 64
SAME_COVER = 0.8
PROVEN_GAP = 1e-4
# On so few posts these take HiGHS longer than the search that they are meant to shorten.
_SKIPPED = {
    "mip_allow_restart": False,
    "mip_detect_symmetry": False,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
}


class Quota(NamedTuple):
    posts: NDArray[np.bool_]
    minimum: int


class Solution(NamedTuple):
    chosen: list[int]
    value: float
    gap: float  # no choice is better by more than this share


class QuotasDoNotFit(Exception):
    pass


@dataclass(frozen=True)
class Coverage:
    lengths: Indices
    rewards: Values
    holds: sparse.csr_array  # [posts, concepts], ones
    concepts: Sequence[str]
    weights: Values
    limit: int
    quotas: Sequence[Quota] = ()

    @classmethod
    def of(
        cls,
        lengths: Sequence[int],
        rewards: Sequence[float],
        concepts: Sequence[Collection[str]],
        weights: Mapping[str, float],
        limit: int,
    ) -> "Coverage":
        """From each post's concepts, all of which have a weight."""
        holds, columns = graphs.incidence(concepts)
        values = np.array([weights[concept] for concept in columns], float)
        of_posts = np.array(lengths, np.intp), np.array(rewards, float)
        return cls(*of_posts, holds, columns, values, limit)

    def value(self, chosen: Sequence[int]) -> float:
        covered = np.unique(self.holds[list(chosen)].indices)
        return float(self.rewards[list(chosen)].sum() + self.weights[covered].sum())

    def discounted(self, shares: Mapping[str, float]) -> "Coverage":
        """These concepts keep a share of their weight, and their posts as much of their reward."""
        weights = self.weights * [shares.get(concept, 1) for concept in self.concepts]
        before, after = self.holds @ self.weights, self.holds @ weights
        kept = np.divide(after, before, out=np.ones(len(before)), where=before > 0)
        return replace(self, weights=weights, rewards=self.rewards * kept)

    def among(self, posts: Indices) -> "Coverage":
        """The same program with only these posts, which are numbered afresh."""
        return replace(
            self,
            lengths=self.lengths[posts],
            rewards=self.rewards[posts],
            holds=self.holds[posts],
            quotas=[Quota(quota.posts[posts], quota.minimum) for quota in self.quotas],
        )

    @cached_property
    def relaxed(self) -> relaxation.Relaxed:
        return relaxation.relax(self)

    def ranked(self) -> Indices:
        """The posts, those likeliest to be in the best choice first."""
        return np.argsort(-self.relaxed.margins / self.lengths, kind="stable")

    def varied(self, ranked: Indices) -> Indices:
        """The same, but a post that covers what a better one does goes behind those that don't.

        Fifty copies of one chain letter rank alike, and would fill the solver's places.
        """
        totals, open_posts = self.holds @ self.weights, np.ones(len(self.lengths), bool)
        first: list[int] = []
        for post in ranked:
            if len(first) == SOLVED_POSTS:
                break
            if open_posts[post]:
                first.append(post)
                shared = self.holds @ (self.holds[[post]].toarray()[0] * self.weights)
                open_posts &= shared <= SAME_COVER * np.maximum(totals, totals[post])
        return np.concatenate([np.array(first, np.intp), ranked[~np.isin(ranked, first)]])

    def shortlist(self, ranked: Indices, breadth: int = 1) -> Indices:
        """The first of these posts, and enough to meet every quota."""
        # A long briefing needs more to choose from than a short one.
        filling = int(np.searchsorted(np.cumsum(self.lengths[ranked]), 2 * self.limit))
        parts = [ranked[: breadth * max(SOLVED_POSTS, filling)]]
        for members, minimum in self.quotas:
            own = ranked[members[ranked]]
            shortest = own[np.argsort(self.lengths[own], kind="stable")]
            parts += [own[: breadth * 4 * minimum], shortest[: breadth * minimum]]
        return np.unique(np.concatenate(parts))


def solve(
    model: Coverage, allowed: NDArray[np.bool_] | None = None, seconds: float = SECONDS
) -> Solution:
    """The best choice that is found in time. Its gap holds for all posts, allowed or not."""
    if not len(model.lengths):
        return Solution([], 0, 0)
    ranked = model.ranked()
    posts = model.shortlist(model.varied(ranked if allowed is None else ranked[allowed[ranked]]))
    small = model.among(posts)
    found, best_inside = _by_solver(small, seconds)
    answers = [each for each in (found, _greedy(small)) if each is not None]
    if not answers:
        raise QuotasDoNotFit
    chosen = posts[max(answers, key=small.value)].tolist()
    value = model.value(chosen)

    bound, margins = model.relaxed
    best_outside = bound + np.delete(margins, posts).max(initial=-np.inf)
    ceiling = min(bound, max(best_inside, best_outside))
    gap = ceiling / value - 1 if value else 0
    return Solution(chosen, value, float(gap) if gap > PROVEN_GAP else 0)


def _by_solver(model: Coverage, seconds: float) -> tuple[list[int] | None, float]:
    """HiGHS's choice, if it has one, and a value that no choice exceeds."""
    program = pulp.LpProblem("coverage", pulp.LpMaximize)
    x = [program.add_variable(f"x{i}", cat=pulp.LpBinary) for i in range(len(model.lengths))]

    # A concept that one post holds is part of that post's reward, and needs no variable.
    holders = model.holds.tocsc()
    counts = np.diff(holders.indptr)
    rewards = model.rewards + model.holds @ (model.weights * (counts == 1))
    objective = list(zip(x, rewards.tolist(), strict=True))
    for k in np.flatnonzero((counts > 1) & (model.weights > 0)):
        y = program.add_variable(f"y{k}", 0, 1)
        objective.append((y, float(model.weights[k])))
        posts = holders.indices[holders.indptr[k] : holders.indptr[k + 1]]
        program += pulp.LpAffineExpression([(y, -1), *((x[i], 1) for i in posts)]) >= 0
    program += pulp.LpAffineExpression(zip(x, model.lengths.tolist(), strict=True)) <= model.limit
    for members, minimum in model.quotas:
        program += pulp.lpSum(x[i] for i in np.flatnonzero(members)) >= minimum
    program += pulp.LpAffineExpression(objective)

    program.solve(pulp.HiGHS(msg=False, timeLimit=seconds, gapRel=PROVEN_GAP, **_SKIPPED))
    # After a time-out `status` says "Optimal" all the same, so only `sol_status` is read.
    if program.sol_status not in (pulp.LpSolutionOptimal, pulp.LpSolutionIntegerFeasible):
        return None, np.inf
    chosen = [i for i, variable in enumerate(x) if variable.value() > 0.5]
    if program.sol_status == pulp.LpSolutionOptimal:
        return chosen, model.value(chosen)
    return chosen, -program.solverModel.getInfo().mip_dual_bound  # PuLP has it minimize


def _greedy(model: Coverage) -> list[int] | None:
    """The answer of last resort: each quota's shortest posts, then the most gain for a word."""
    taken = np.zeros(len(model.lengths), bool)
    for members, minimum in model.quotas:
        free = np.flatnonzero(members & ~taken)
        wanted = max(minimum - int((members & taken).sum()), 0)
        taken[free[np.argsort(model.lengths[free], kind="stable")[:wanted]]] = True
    while (room := model.limit - model.lengths[taken].sum()) >= 0:
        uncovered = model.weights * (taken @ model.holds == 0)
        gains = (model.rewards + model.holds @ uncovered) * (~taken & (model.lengths <= room))
        if gains.max(initial=0) <= 0:
            return np.flatnonzero(taken).tolist()
        taken[np.argmax(gains / model.lengths)] = True
    return None
