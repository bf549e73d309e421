from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from annotation import ingest, priorities
from jobs import runner
from learning import predictions, quick, serving, training
from learning.interface import Dataset, Example
from learning.urgency import Urgency
from tests import story
from tests.learning import plain
from tests.learning.plain import CLASSES, DAMAGE, IRRELEVANT, NEEDS, embed, example


def urgent(each):
    """Damage outranks chatter, and one word makes either more urgent."""
    return replace(each, priority=0.25 + 0.25 * (each.classes == (DAMAGE,)) + 0.5 * has_sos(each))


def has_sos(each):
    return "sos" in each.tokens


def lessons(count, first=0):
    made = plain.examples(count, first)
    made = [replace(e, tokens=(*e.tokens, "sos")) if n % 4 == 0 else e for n, e in enumerate(made)]
    return list(map(urgent, made))


def test_the_quick_learner_ranks_by_words_as_well_as_classes(tmp_path):
    quick.fit(Dataset(CLASSES, lessons(120), lessons(40, 200)), embed).save(tmp_path)
    unseen = lessons(60, 400)
    readings = quick.load(tmp_path, embed).read([each.tokens for each in unseen])
    given, read = np.array([[e.priority for e in own] for own in (unseen, readings)])
    low, medium, high, critical = (read[given == level].mean() for level in (0.25, 0.5, 0.75, 1))
    assert low < medium < critical
    assert low < high < critical
    assert 0 <= min(read) < max(read) <= 1


@pytest.mark.parametrize("given", [[], [1.0, 0.25] * 4, [0.5] * 30])
def test_too_few_or_all_equal_priorities_teach_none(given):
    train = plain.examples(30)
    train[: len(given)] = [replace(e, priority=p) for e, p in zip(train, given, strict=False)]
    assert quick.fit(Dataset(CLASSES, train), embed).read([("a",)])[0].priority is None


def test_a_post_without_a_priority_is_unknown_and_not_zero():
    train = [replace(e, priority=0.75 + n % 2 / 4) for n, e in enumerate(plain.examples(12))]
    model = quick.fit(Dataset(CLASSES, train + plain.examples(100, 50)), embed)
    assert model.read([train[0].tokens])[0].priority > 0.7


def test_a_class_of_urgent_posts_lifts_a_text_that_the_regression_misses():
    train = [Example((), (NEEDS,), priority=1.0), Example((), (IRRELEVANT,), priority=0.25)] * 20
    urgency = Urgency.fit(train, 3)
    needs, chatter = urgency.blend(np.zeros(2), np.eye(3)[[NEEDS, IRRELEVANT]])
    assert needs > urgency.mean > chatter


def test_levels_are_shown_as_often_as_people_gave_them_and_in_the_same_order():
    shares = {"low": 700, "medium": 180, "high": 100, "critical": 20}
    names = Counter(shares).elements()
    train = [replace(example("a", 0), priority=priorities.SCORES[name]) for name in names]
    timid = np.linspace(0.3, 0.5, 1000)
    shown = Urgency.fit(train, 1).stretched(timid, train).shown(timid)
    assert Counter(map(priorities.nearest, shown)) == pytest.approx(shares, abs=1)
    assert shown == sorted(set(shown))


def test_a_projects_priorities_reach_its_predictions_and_its_queue(learnable, work):
    records = story.records(60)
    for record in records:
        answer = record.answers[0]
        answer.priority = "critical" if answer.labels == ["needs"] else "low"
    ingest.store(learnable, [*records, *story.records(9, labelled=False, first=100)])
    training.train(learnable, training.Options(kind="quick"), runner.silent)
    work("score", "refit")

    read = predictions.for_texts(serving.live(learnable), [each.text for each in records[:3]])
    assert max(read, key=lambda each: each["priority_score"])["label"] == "needs"
    assert not learnable.predictions.filter(priority=None).exists()
    suggested = set(
        learnable.queue.filter(wording__split="train").values_list("suggested_priority")
    )
    assert len(suggested) > 1
    assert ("",) not in suggested
