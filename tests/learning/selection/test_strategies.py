import subprocess
import sys

import numpy as np
import pytest

from jobs.problem import Problem
from learning.selection import scouting, strategies
from learning.selection.strategies import STRATEGIES, Pool

# Each measure of doubt has its own favourite among these.
SCORES = [[0.9, 0.05, 0.05, 0], [0.5, 0.5, 0, 0], [0.46, 0.18, 0.18, 0.18], [0.4, 0.3, 0.3, 0]]


def pool(scores, vectors=None, labelled=(), multi_label=False):
    vectors = np.eye(len(scores)) if vectors is None else np.array(vectors, float)
    labelled = np.reshape(labelled, (-1, vectors.shape[1]))
    return Pool(np.array(scores), vectors, labelled, "abcd", multi_label, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("name", "order"),
    [("margin", [1, 3, 2, 0]), ("entropy", [2, 3, 1, 0]), ("least-confidence", [3, 2, 1, 0])],
)
def test_modal_picks_come_sorted_even_when_more_are_wanted_than_exist(name, order):
    assert STRATEGIES[name].rank(pool(SCORES), 10).tolist() == order
    assert STRATEGIES[name].rank(pool(SCORES), 2).tolist() == order[:2]


@pytest.mark.parametrize("name", STRATEGIES)
def test_every_strategy_copes_with_one_class(name):
    assert sorted(STRATEGIES[name].rank(pool([[1.0], [1.0]]), 5)) == [0, 1]


def test_with_several_classes_a_post_doubt_is_about_one_class_being_there():
    candidates = pool([[0.99, 0.99, 0, 0], [0.95, 0, 0.45, 0]], multi_label=True)
    assert STRATEGIES["margin"].rank(candidates, 1).tolist() == [1]
    assert candidates.doubt(1) == "The model can't tell if “c” fits."


def test_the_reason_names_the_classes_and_claims_no_doubt_that_is_not_there():
    assert pool(SCORES).doubt(1) == "The model is torn between “a” and “b”."
    assert "torn" not in pool(SCORES).doubt(0)


def test_a_diverse_batch_puts_off_near_duplicates_of_picks_and_of_labels():
    scores = [[0.5, 0.5], [0.51, 0.49], [0.52, 0.48], [0.8, 0.2]]
    vectors = [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
    rank = STRATEGIES["diverse"].rank
    assert rank(pool(scores, vectors), 4).tolist() == [0, 2, 3, 1]
    assert rank(pool(scores, vectors, labelled=[0, 1, 0]), 2).tolist() == [0, 3]


def test_typical_posts_come_from_the_biggest_clusters_that_have_no_label():
    clusters = np.repeat([0, 1, 2], [2, 5, 9])
    candidates = pool([[1.0]] * 16, np.eye(3)[clusters], labelled=[0, 0, 1])
    assert [clusters[row] for row, _ in scouting.typical(candidates)] == [1, 0]


def test_the_hunt_goes_for_the_neediest_class_and_ends_when_nothing_looks_like_it():
    scores = [[0.9, 0.05, 0.05], [0.2, 0.7, 0.1], [0.4, 0.1, 0.5]]
    assert list(scouting.hunt(pool(scores), np.array([40, 3, 0]))) == [
        (2, "It may be “c”, which has no example so far."),
        (1, "It may be “b”, which has few examples so far."),
    ]


def test_a_class_stays_scarce_while_it_is_far_behind_the_others():
    assert scouting.scarce(np.array([300, 12, 200])).tolist() == [1]
    assert scouting.scarce(np.array([9, 5, 7])).tolist() == []


def test_a_blank_name_is_the_default_and_an_unknown_one_lists_the_choices():
    assert strategies.named("") is STRATEGIES[strategies.DEFAULT]
    with pytest.raises(Problem, match=r"no strategy “best”\. Use one of diverse, margin"):
        strategies.named("best")


def test_forms_can_list_the_strategies_without_loading_scikit_learn():
    check = "import sys, learning.selection.strategies; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
