import json
from dataclasses import asdict

import numpy as np
import pytest
from scipy.special import expit, softmax

from learning import calibration
from learning.calibration import Calibration


def test_it_finds_how_overconfident_a_learner_is():
    random = np.random.default_rng(0)
    logits = random.normal(0, 2, (3000, 4))
    answers = [(random.choice(4, p=chances),) for chances in softmax(logits, axis=1)]
    assert calibration.fit(3 * logits, answers, False).temperature == pytest.approx(3, rel=0.1)


def test_it_does_so_when_a_post_has_several_classes():
    random = np.random.default_rng(0)
    logits = random.normal(0, 2, (2000, 3))
    answers = [tuple(np.flatnonzero(row)) for row in random.random((2000, 3)) < expit(logits)]
    assert calibration.fit(logits / 2, answers, True).temperature == pytest.approx(0.5, rel=0.1)


def test_a_few_right_answers_do_not_make_it_certain():
    logits = np.eye(3, dtype=np.float32)
    assert calibration.fit(logits, [(0,), (1,), (2,)], False).scores(logits).max() < 0.7


def test_without_posts_it_keeps_the_temperature_it_was_given():
    assert calibration.fit(np.zeros((0, 3)), [], False, temperature=2).temperature == 2


def test_a_rare_class_gets_honest_scores_and_a_threshold_that_finds_it():
    random = np.random.default_rng(0)
    honest = random.normal([0, -4.5], 1.5, (4000, 2))
    answers = [tuple(np.flatnonzero(row)) for row in random.random((4000, 2)) < expit(honest)]
    weighed_up = honest + np.array([0, 2])
    fitted = calibration.fit(weighed_up, answers, True)
    assert fitted.scores(weighed_up) == pytest.approx(expit(honest), abs=0.1)
    assert fitted.thresholds[1] < 0.12 < fitted.thresholds[0]


def test_a_class_that_no_post_has_is_not_given_to_the_least_unlikely_ones():
    logits = np.c_[np.full(500, 3), np.linspace(-8, -4, 500)]
    fitted = calibration.fit(logits, [(0,)] * 500, True)
    assert fitted.decide(fitted.scores(logits[-1])) == (0,)


def test_a_class_whose_scores_run_low_is_still_found():
    logits = np.array([[4, -6]] * 50 + [[-4, -6]] * 50 + [[4, -0.5]] * 50, np.float32)
    fitted = calibration.fit(logits, [(0,)] * 50 + [()] * 50 + [(0, 1)] * 50, True)
    assert fitted.decide(fitted.scores(logits[0])) == (0,)
    assert fitted.decide(fitted.scores(logits[-1])) == (0, 1)
    assert Calibration(**json.loads(json.dumps(asdict(fitted)))).decide(np.ones(2)) == (0, 1)


@pytest.mark.parametrize(
    ("multi_label", "scores", "answer"),
    [(False, [0.6, 0.1, 0.9], (2,)), (True, [0.6, 0.1, 0.9], (2, 0)), (True, [0.1, 0.2, 0], (1,))],
)
def test_an_answer_has_the_likeliest_class_first_and_is_never_empty(multi_label, scores, answer):
    assert Calibration(multi_label).decide(np.array(scores)) == answer
