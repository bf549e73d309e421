from dataclasses import replace

import numpy as np

from learning.interface import ClassInfo, Dataset
from learning.selection import working_set
from learning.selection.budget import Budget
from learning.selection.planner import Adviser, Planner
from learning.selection.strategies import STRATEGIES
from learning.selection.working_set import WorkingSet
from tests.learning import plain
from tests.learning.plain import CLASSES, DAMAGE, NEEDS, embed

POOL = dict(enumerate(each.tokens for each in plain.examples(1500, first=100)))
MISSING = ClassInfo("missing", keywords=("last seen", "unaccounted"))
NEEDLE = {9999: ("my", "sister", "was", "last", "seen", "at", "the", "market")}


def planned(data, fresh, strategy="diverse", adviser=None, **budget):
    planner = Planner(embed)
    planner.refit(data, fresh, embedded=())
    return planner.shortlist(STRATEGIES[strategy], Budget(**budget), adviser)


def test_before_any_label_the_first_posts_cover_every_class():
    picks = planned(Dataset(CLASSES, []), POOL)
    assert {(100 + pick.key) % 3 for pick in picks[:9]} == {0, 1, 2}
    assert any("typical" in pick.reason for pick in picks[:9])
    assert len({pick.key for pick in picks}) == len(picks)


def test_a_rare_class_is_found_by_its_words_beyond_the_sample():
    data = replace(plain.dataset(60), classes=[*CLASSES, MISSING])
    head = planned(data, POOL | NEEDLE)[:6]
    assert [pick.reason for pick in head if pick.key in NEEDLE] == [
        "It may be “missing”, which has no example so far."
    ]


def test_random_order_owes_nothing_to_the_model():
    data = replace(plain.dataset(60), classes=[*CLASSES, MISSING])
    picks = planned(data, POOL | NEEDLE, "random")
    uninformed = planned(Dataset(CLASSES, []), POOL | NEEDLE, "random")
    assert [pick.key for pick in picks] == [pick.key for pick in uninformed]


def test_a_post_that_the_fine_tuned_model_disputes_moves_to_the_head():
    data, pool = plain.dataset(60), dict(list(POOL.items())[:40])
    easiest = planned(data, pool, "margin")[-1]
    dissent = {easiest.key: np.roll(easiest.guess.scores, 1)}
    assert planned(data, pool, "margin", Adviser(lambda keys: dissent))[0].key == easiest.key
    stale = Adviser(lambda keys: dissent, freshness=0)
    assert planned(data, pool, "margin", stale)[-1].key == easiest.key


def test_a_share_of_rationales_goes_to_kinds_of_post_that_have_none_and_are_not_exempt():
    classes = [*CLASSES[:2], ClassInfo("irrelevant", needs_rationale=False)]
    train = [
        e if e.classes == (DAMAGE,) else replace(e, rationale=None) for e in plain.examples(90)
    ]
    picks = planned(Dataset(classes, train), POOL, "random", share=0.25, labels=4)
    asked = [(100 + pick.key) % 3 for pick in picks if pick.wants_rationale]
    assert asked.count(NEEDS) >= 0.75 * len(asked) >= 9


def test_the_sample_fills_from_stored_vectors_and_then_turns_over_at_a_fixed_pace():
    working, size = WorkingSet(), working_set.SAMPLE
    for start in (0, 10_000, 20_000):
        fresh = dict.fromkeys(range(start, start + 10_000), ())
        working.renew(fresh, embedded=fresh)
    assert len(working.sample) == size
    assert sum(key >= 10_000 for key in working.sample) == 2 * working_set.INTAKE
