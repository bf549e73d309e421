from itertools import accumulate

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from learning.selection.budget import Budget, spend_count, spend_share

worths = st.lists(st.floats(0, 100), min_size=1, max_size=60).map(np.array)


@given(worths, st.floats(0, 1), st.integers(0, 500))
def test_a_share_holds_wherever_the_annotator_stops_and_little_is_left_over(worths, share, labels):
    used = int(share * labels)
    asked = spend_share(Budget(share, None, labels, used), worths)
    for ahead, spent in enumerate(accumulate(asked), 1):
        assert 0 <= share * (labels + ahead) - (used + spent) < 4


@given(st.integers(1, 60), st.integers(0, 100), st.integers(-5, 200), st.integers(0, 9))
def test_a_count_is_never_exceeded_and_the_shortlist_stays_full(rows, sample, left, seed):
    asked = spend_count(left, range(rows), sample, np.random.default_rng(seed))
    assert len(asked) == rows
    assert sum(asked.values()) <= max(left, 0)


def test_a_count_goes_to_random_posts_between_the_chosen_ones():
    chosen = range(5000, 5060)
    asked = spend_count(200, chosen, 3000, np.random.default_rng(0))
    others = [row for row, wanted in asked.items() if not wanted]
    assert 20 < len(others) < 40
    assert others == list(chosen[: len(others)])
    assert all(row < 3000 for row, wanted in asked.items() if wanted)


def test_a_pool_no_larger_than_the_count_is_all_asked():
    assert all(spend_count(50, range(40), 40, np.random.default_rng(0)).values())


@given(worths)
def test_a_whole_share_asks_every_time_and_none_never(worths):
    assert all(spend_share(Budget(1), worths))
    assert not any(spend_share(Budget(0), worths))


def test_the_worthier_posts_are_the_ones_asked():
    assert spend_share(Budget(0.5, labels=2), np.array([1, 9, 8, 2])) == [False, True, True, False]
