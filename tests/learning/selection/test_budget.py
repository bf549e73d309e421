from itertools import accumulate

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from learning.selection.budget import Budget, spend

worths = st.lists(st.floats(0, 100), min_size=1, max_size=60).map(np.array)


@given(worths, st.floats(0, 1), st.integers(0, 500))
def test_a_share_holds_wherever_the_annotator_stops_and_little_is_left_over(worths, share, labels):
    used = int(share * labels)
    asked = spend(Budget(share, None, labels, used), worths)
    for ahead, spent in enumerate(accumulate(asked), 1):
        assert 0 <= share * (labels + ahead) - (used + spent) < 4


@given(worths, st.integers(0, 30), st.integers(0, 40))
def test_a_count_is_spent_at_once_and_never_exceeded(worths, count, used):
    asked, left = spend(Budget(0.5, count, 100, used), worths), max(count - used, 0)
    assert all(asked[:left])
    assert not any(asked[left:])


@given(worths)
def test_a_whole_share_asks_every_time_and_none_never(worths):
    assert all(spend(Budget(1), worths))
    assert not any(spend(Budget(0), worths))


def test_the_worthier_posts_are_the_ones_asked():
    assert spend(Budget(0.5, labels=2), np.array([1, 9, 8, 2])) == [False, True, True, False]
