import numpy as np
import pytest

from monitoring.tracking import deviations
from monitoring.tracking.deviations import Spread
from monitoring.tracking.graph import TermGraph, Terms

POSTS = [("man", "knife", "palace", "police", "shot"), ("police", "man", "knife")]


def test_terms_within_four_words_are_linked_and_never_across_posts():
    graph = TermGraph(POSTS)
    weight = lambda one, other: graph.edges[graph.numbers[one], graph.numbers[other]]  # noqa: E731
    assert weight("man", "knife") == weight("knife", "man") == 2
    assert weight("knife", "shot") == 1
    assert weight("man", "shot") == 0


def test_ranks_and_relevance_follow_the_papers_equations():
    graph = TermGraph(POSTS)
    edges = graph.edges.toarray()[:-1, :-1]
    degrees, size = edges.sum(axis=1), len(edges)
    ranks = np.linalg.solve(np.eye(size) - 0.85 * edges / degrees, np.full(size, 0.15 / size))
    assert graph.ranks[:-1] == pytest.approx(ranks, abs=1e-3)
    man, knife = graph.numbers["man"], graph.numbers["knife"]
    flow = 2 * ranks[man] / degrees[man] + 2 * ranks[knife] / degrees[knife]
    posts = Terms([("knife", "unseen", "man"), ("man", "shot"), ("man",), ()])
    assert graph.relevance(posts) == pytest.approx([flow, 0, 0, 0], abs=1e-3)


def test_a_running_spread_is_that_of_all_its_values():
    values = np.random.default_rng(0).normal(3, 2, 100)
    spread = Spread().including(values[:7]).including(values[:0]).including(values[7:])
    assert spread == pytest.approx((100, values.mean(), values.var()))


def test_a_post_must_pass_both_deviation_tests():
    unit = Spread(100, 0, 1)
    relevance, ratio = np.array([-1.2, -1.4, 5]), np.array([1.1, 5, 1])
    assert deviations.passed(relevance, ratio, unit, unit).tolist() == [True, False, False]
