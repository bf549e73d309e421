from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from summarization.summarizers import coverage
from summarization.summarizers.coverage import Coverage, Quota


def program(seed, posts=11, concepts=14, limit=20, minimum=0):
    random = np.random.default_rng(seed)
    weights = {f"c{k}": random.uniform(0, 3) for k in range(concepts)}
    own = [set(random.choice(list(weights), random.integers(0, 7))) for _ in range(posts)]
    lengths, rewards = random.integers(2, 10, posts), random.uniform(0, 1, posts)
    quotas = [Quota(np.arange(posts) % 3 == group, minimum) for group in range(2 * bool(minimum))]
    return replace(Coverage.of(lengths, rewards, own, weights, limit), quotas=quotas)


def allowed(model, chosen):
    chosen = list(chosen)
    fits = model.lengths[chosen].sum() <= model.limit
    return fits and all(members[chosen].sum() >= minimum for members, minimum in model.quotas)


def by_trying_all(model):
    posts = range(len(model.lengths))
    choices = (each for size in range(1, 8) for each in combinations(posts, size))
    return {each: model.value(each) for each in choices if allowed(model, each)}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("minimum", [0, 1])
def test_the_choice_is_the_best_of_all_and_the_relaxation_bounds_every_one(seed, minimum):
    model = program(seed, minimum=minimum)
    values, solution = by_trying_all(model), coverage.solve(model)
    assert allowed(model, solution.chosen)
    assert (solution.value, solution.gap) == (pytest.approx(max(values.values())), 0)
    bound, margins = model.relaxed
    for chosen, value in values.items():
        assert value <= bound + min(0, margins[list(chosen)].min()) + 1e-9


@pytest.mark.parametrize("seed", range(4))
def test_leaving_most_posts_out_costs_little_and_no_more_than_the_stated_gap(seed, monkeypatch):
    model = program(seed, posts=120, concepts=150, limit=25, minimum=1)
    best = coverage.solve(model).value
    monkeypatch.setattr(coverage, "SOLVED_POSTS", 20)
    solution = coverage.solve(model)
    assert 0.99 * best <= solution.value
    assert best <= solution.value * (1 + solution.gap + 2 * coverage.PROVEN_GAP)


def test_a_solver_that_runs_out_of_time_gives_a_choice_that_is_not_called_best():
    model = program(0, posts=400, concepts=150, limit=120, minimum=3)
    solution = coverage.solve(model, seconds=1e-6)
    assert allowed(model, solution.chosen)
    assert 0 < solution.gap < 0.2


def test_minimums_that_cannot_fit_are_told_from_a_time_out():
    with pytest.raises(coverage.QuotasDoNotFit):
        coverage.solve(program(0, limit=10, minimum=3))


def test_a_posts_reward_decides_between_posts_that_cover_the_same():
    for rewards, winner in [([0.2, 0.1], 0), ([0.1, 0.2], 1)]:
        model = Coverage.of([5, 5], rewards, [{"flood"}, {"flood"}], {"flood": 1}, limit=9)
        assert coverage.solve(model).chosen == [winner]


def test_a_chain_letter_in_many_copies_does_not_take_all_the_solvers_places():
    others = [{f"fact {number}"} for number in range(9)]
    weights = {"chain": 30.0} | {fact: 1.0 for (fact,) in others}
    model = Coverage.of([5] * 309, [1.1] * 300 + [0.5] * 9, [{"chain"}] * 300 + others, weights, 50)
    assert set(range(300, 309)) < set(model.shortlist(model.varied(np.arange(309))))
    assert coverage.solve(model).value == pytest.approx(31.1 + 9 * 1.5)
