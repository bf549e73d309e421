from dataclasses import replace

import pytest

from learning import quick
from learning.interface import ClassInfo, Dataset
from learning.selection.budget import Budget
from learning.simulation import Replay, Setup, curve
from tests.learning import plain
from tests.learning.plain import CLASSES, IRRELEVANT, embed, example

TEST = plain.examples(60, first=1000)


def labelled(data, labels, **setup):
    replay = Replay(data, embed, Setup(**setup))
    replay.label_until(labels)
    return replay.known.train


def points(data, stops, **more):
    return list(curve(Replay(data, embed, Setup()), TEST, stops, lambda *_: None, **more))


def test_the_curve_rises_and_stops_exactly_where_asked():
    first, last = points(plain.dataset(200), [3, 37])
    assert (first.labels, last.labels) == (3, 37)
    assert first.macro_f1 < 0.9 < last.macro_f1


def test_reposts_are_asked_once_and_the_curve_ends_with_the_pool():
    data = Dataset(CLASSES, plain.examples(12) * 3)
    assert [point.labels for point in points(data, [10, 20, 30])] == [10, 12]


def test_answers_that_were_not_asked_for_have_no_effect():
    data = plain.dataset(200)
    asked = labelled(data, 20)
    seen = {each.tokens for each in asked}
    spoiled = [
        e if e.tokens in seen else replace(e, classes=(0,), rationale=()) for e in data.train
    ]
    assert labelled(replace(data, train=spoiled), 20) == asked
    assert labelled(data, 20, seed=1) != asked


@pytest.mark.parametrize(("budget", "spent"), [(Budget(0.25), (7, 10)), (Budget(count=6), (6, 6))])
def test_rationales_stay_within_the_budget_and_the_rest_are_unknown(budget, spent):
    data = replace(
        plain.dataset(200), classes=[*CLASSES[:2], ClassInfo("x", needs_rationale=False)]
    )
    given = [each for each in labelled(data, 40, budget=budget) if each.rationale is not None]
    assert spent[0] <= len(given) <= spent[1]
    assert all(each.rationale and each.classes != (IRRELEVANT,) for each in given)


def test_a_rare_class_is_found_long_before_random_order_would():
    rare = [example(f"my {who} is missing", 3) for who in ("son", "aunt", "dad", "wife", "niece")]
    data = Dataset([*CLASSES, ClassInfo("missing")], plain.examples(900) + rare)
    assert sum(each.classes == (3,) for each in labelled(data, 40)) == 5
    assert sum(each.classes == (3,) for each in labelled(data, 40, strategy="random")) <= 1


def test_a_fine_tuned_model_is_trained_at_each_point_on_what_was_asked():
    sizes = []

    def fine_tune(data):
        sizes.append(len(data.train))
        return quick.fit(replace(data, train=[replace(e, classes=(0,)) for e in data.train]), embed)

    scored = points(plain.dataset(100), [5, 20, 30], fine_tune=fine_tune)
    assert sizes == [20, 30]
    assert scored[-1].macro_f1 < 0.5
