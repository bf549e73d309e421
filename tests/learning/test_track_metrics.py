import math

import numpy as np
import pytest

from learning import track_metrics
from learning.interface import ClassInfo, Example, Reading

CLASSES = [ClassInfo("rescue", actionable=True), ClassInfo("news"), ClassInfo("never")]
RESCUE, NEWS = (0,), (1,)


def scored(*posts, classes=CLASSES, events=()):
    """Each post is a person's classes and priority, then the model's."""
    examples = [Example((), truth, priority=level) for truth, level, _, _ in posts]
    readings = [
        Reading(np.eye(3)[list(given)].sum(axis=0), given, priority=score)
        for _, _, given, score in posts
    ]
    return track_metrics.evaluate(examples, readings, classes, True, events)


def test_f1_counts_every_class_and_then_the_actionable_ones():
    scores = scored((RESCUE, 1, RESCUE, 1), (RESCUE, 1, NEWS, 1), (NEWS, 1, NEWS, 1))
    assert (scores.f1_all, scores.f1_actionable) == pytest.approx((4 / 9, 2 / 3))
    assert scores.weighted_f1 == pytest.approx(2 / 3)


def test_each_event_is_ranked_by_itself_with_exponential_gain():
    posts = (NEWS, 0.25, NEWS, 0.9), (NEWS, 1, NEWS, 0.8), (NEWS, 0.5, NEWS, 0.1)
    swapped = (1 + 15 / math.log2(3)) / (15 + 1 / math.log2(3))
    assert scored(*posts, events="aab").ndcg_at_100 == pytest.approx((swapped + 1) / 2)


def test_priority_error_is_the_mean_over_classes():
    scores = scored((RESCUE, 1, RESCUE, 0.5), *[(NEWS, 0.25, NEWS, 0.25)] * 3)
    assert (scores.priority_error, scores.actionable_priority_error) == (0.125, 0.25)


def test_alert_worth_rewards_alerts_and_punishes_misses_and_runs_of_false_ones():
    scores = scored(
        (NEWS, 0.25, NEWS, 0.99),
        (NEWS, 0.25, NEWS, 0.98),
        ((0, 1), 1, RESCUE, 0.9),
        (NEWS, 0.5, NEWS, 0.7),
        (RESCUE, 0.75, RESCUE, 0.69),
        (NEWS, 0.25, NEWS, 0.1),
    )
    urgent = (0.3 + 0.7 * 0.75 - 1) / 2
    other = (1 - 2 * math.log10(1.5) - math.log10(2)) / 4
    assert scores.high_priority_alert_worth == pytest.approx(urgent)
    assert scores.alert_worth == pytest.approx((urgent + other) / 2)


def test_with_no_priorities_posts_rank_by_the_chance_of_an_actionable_class():
    scores = scored((NEWS, None, RESCUE, None), (RESCUE, None, NEWS, None))
    assert scores.ndcg_at_10 == pytest.approx(1 / math.log2(3))
    assert (scores.priority_error, scores.alert_worth) == (None, None)


def test_a_scheme_with_nothing_to_triage_has_no_such_scores():
    assert scored((NEWS, None, NEWS, None), classes=[ClassInfo(n) for n in "abc"]) is None
