import numpy as np
import pytest

from learning.neural import rationales


def marked(tags, first, last):
    edges = 8 * np.eye(len(tags))[[first, last]].T
    return rationales.likeliest(rationales.chances(np.array(tags, np.float32), edges))


def test_the_edges_say_where_an_unsure_run_stops():
    assert marked([1, 1, 3, 3, 1, 1], first=2, last=4) == (2, 3, 4)


def test_a_gap_between_two_phrases_stays_unmarked():
    assert marked([-5, 4, 4, -4, -4, -4, 4, -5], first=1, last=6) == (1, 2, 6)


@pytest.mark.parametrize("strength", [1, 30, 3000])
def test_edges_in_the_wrong_order_still_give_chances(strength):
    edges = strength * np.eye(4, dtype=np.float32)[[3, 0]].T
    chances = rationales.chances(np.zeros(4, np.float32), edges)
    assert ((chances >= 0) & (chances <= 1)).all()
    assert rationales.likeliest(chances)
