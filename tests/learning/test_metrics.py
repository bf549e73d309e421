import json
from dataclasses import asdict

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from learning import metrics
from learning.interface import ClassInfo, Example, Reading

CLASSES = [ClassInfo("other", needs_rationale=False), ClassInfo("flood"), ClassInfo("fire")]


class Keyword:
    """Decides by the word "water", and points at the word that it is told to."""

    def __init__(self, points_at):
        self.points_at = points_at

    def read(self, texts):
        return [
            Reading(
                scores=np.array([0.25, 0.75, 0] if "water" in text else [0.75, 0.25, 0]),
                classes=(int("water" in text),),
                rationale=tuple(n for n, token in enumerate(text) if token == self.points_at),
                attention=np.array([0.9, 0.1]),
            )
            for text in texts
        ]


class Fixed:
    def __init__(self, answers):
        self.answers = answers

    def read(self, texts):
        return [Reading(np.full(3, 0.35, np.float32), answer) for answer in self.answers]


EXAMPLES = [Example(("high", "water"), (1,), (1,)), Example(("high", "five"), (0,), (0, 1))]


def scored(truth, answers, multi_label=False):
    examples = [Example(("a",), classes) for classes in truth]
    return metrics.evaluate(Fixed(answers), examples, CLASSES, multi_label)


def test_the_figures_agree_with_scikit_learn():
    truth, given = np.random.default_rng(0).integers(3, size=(2, 200)).tolist()
    scores = scored(list(zip(truth)), list(zip(given)))
    assert scores.macro_f1 == pytest.approx(f1_score(truth, given, average="macro"))
    assert scores.confusion == confusion_matrix(truth, given).tolist()
    ours = np.array([(own.precision, own.recall, own.f1, own.posts) for own in scores.classes])
    assert pytest.approx(np.array(precision_recall_fscore_support(truth, given))) == ours.T


def test_a_class_that_no_post_has_is_left_out_of_the_mean():
    assert scored([(0,), (1,)], [(0,), (1,)]).macro_f1 == 1


def test_intervals_are_wide_on_few_posts_even_if_all_are_right():
    few, many = (scored([(0,), (1,)] * n, [(0,), (1,)] * n) for n in (3, 300))
    assert few.classes[0].recall_interval == pytest.approx((0.4385, 1), abs=1e-4)
    assert few.classes[0].f1_interval[0] < 0.8 < 0.99 < many.classes[0].f1_interval[0]
    assert few.macro_f1_interval[1] == few.classes[0].f1_interval[1] == 1


def test_with_several_classes_a_missed_one_is_confused_only_with_a_wrong_one():
    scores = scored([(0, 1), (0, 1)], [(0, 2), (0,)], multi_label=True)
    assert scores.confusion == [[2, 0, 0], [0, 0, 1], [0, 0, 0]]
    assert (scores.macro_f1, scores.accuracy) == (0.5, 0)
    assert scores.reliability[0].answers == 6


def test_token_f1_is_a_mean_over_the_posts_with_a_marked_word():
    unmarked = [Example(("water", "a"), (1,)), Example(("water", "b"), (1,), ())]
    scores = metrics.evaluate(Keyword("water"), EXAMPLES + unmarked, CLASSES, False)
    assert (scores.rationale_posts, scores.token_f1, scores.token_f1_without_exempt) == (2, 0.5, 1)
    assert scores.attention_token_f1 == 0


def test_faithfulness_tells_the_deciding_word_from_a_bystander():
    honest = metrics.evaluate(Keyword("water"), EXAMPLES, CLASSES, False)
    assert (honest.comprehensiveness, honest.sufficiency) == pytest.approx((2 / 3, 0))
    misleading = metrics.evaluate(Keyword("high"), EXAMPLES, CLASSES, False)
    assert (misleading.comprehensiveness, misleading.sufficiency) == pytest.approx((0, 2 / 3))


def test_reliability_sets_confidence_beside_accuracy():
    scores = metrics.evaluate(Keyword("water"), EXAMPLES, CLASSES, False)
    assert scores.reliability == [metrics.Bin(0.7, 0.8, answers=2, confidence=0.75, accuracy=1)]
    assert scores.calibration_error == 0.25


def test_a_model_without_rationales_has_no_figures_for_them_and_all_is_json():
    stored = json.loads(json.dumps(asdict(scored([(0,)], [(1,)])), allow_nan=False))
    assert stored["token_f1"] is stored["comprehensiveness"] is stored["sufficiency"] is None
