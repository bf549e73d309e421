from itertools import accumulate

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from learning.interface import ClassInfo, Dataset
from learning.selection.budget import Budget, spend, worth
from tests.learning.plain import example

worths = st.lists(st.floats(0, 100), min_size=1, max_size=60).map(np.array)


@given(worths, st.floats(0, 1), st.integers(0, 500))
def test_a_share_holds_wherever_the_annotator_stops_and_little_is_left_over(worths, share, labels):
    used = int(share * labels)
    asked = spend(Budget(share, None, labels, used), worths)
    for ahead, spent in enumerate(accumulate(asked), 1):
        assert 0 <= share * (labels + ahead) - (used + spent) < 4


@given(worths, st.integers(0, 30), st.integers(0, 40))
def test_a_count_is_never_exceeded(worths, count, used):
    assert sum(spend(Budget(0.5, count, 100, used), worths)) <= max(count - used, 0)


@given(worths)
def test_a_whole_share_asks_every_time_and_none_never(worths):
    assert all(spend(Budget(1), worths))
    assert not any(spend(Budget(0), worths))


def test_the_worthier_posts_are_the_ones_asked():
    assert spend(Budget(0.5, labels=2), np.array([1, 9, 8, 2])) == [False, True, True, False]


def test_common_words_that_nobody_has_judged_are_worth_most_and_exempt_posts_nothing():
    classes = [ClassInfo("damage"), ClassInfo("irrelevant", needs_rationale=False)]
    train = [example("bridge", 0, rationale=(0,)), example("road", 0)]
    data = Dataset(classes, train, unlabelled=[("bridge", "road")] * 9 + [("pier",)])
    texts = [("road",), ("bridge",), ("pier",), ("road",)]
    new, judged, rare, exempt = worth(texts, np.array([[1, 0]] * 3 + [[0, 1]]), data)
    assert new > judged > rare > exempt == 0
