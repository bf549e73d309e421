import random

import pytest

from learning import plateau
from learning.interface import Dataset, Example
from tests.learning import plain
from tests.learning.plain import CLASSES, embed


def curve(data, held_out):
    return plateau.learning_curve(data, held_out, embed, lambda *_: None)


def one_word_each(count, seed):
    """Posts whose class hangs on one word out of 300, so that each label teaches little."""
    numbers = random.Random(seed).choices(range(300), k=count)
    spelled = ("".join(random.Random(n).choices("abcdefghijklmnop", k=7)) for n in numbers)
    return [Example((word,), (n % 3,)) for n, word in zip(numbers, spelled, strict=True)]


def test_labels_stop_paying_once_the_classes_are_learned():
    drawn, verdict = curve(plain.dataset(300), plain.examples(150, first=1000))
    assert (drawn.points[-1].labels, drawn.points[-1].macro_f1) == (300, 1)
    assert drawn.method == "The quick model, measured on 150 held-out posts."
    assert verdict.state == "flat"


def test_labels_still_pay_while_the_curve_climbs():
    drawn, verdict = curve(Dataset(CLASSES, one_word_each(300, 0)), one_word_each(300, 1))
    assert verdict.state == "paying"
    assert drawn.points[0].high < drawn.points[-1].low
    assert all(point.low < point.macro_f1 < point.high for point in drawn.points)


def test_with_few_held_out_posts_it_cross_validates_without_peeking_and_says_so():
    unlearnable = list(set(one_word_each(100, 0)))
    drawn, verdict = curve(Dataset(CLASSES, unlearnable), one_word_each(20, 1))
    assert f"cross-validated on {len(unlearnable)} training posts" in drawn.method
    assert drawn.points[-1].macro_f1 < 0.5
    assert verdict.state != "paying"


@pytest.mark.parametrize(
    ("points", "state"),
    [
        ([], "unclear"),
        ([(100, 0.7), (200, 0.8)], "unclear"),
        ([(190, 0.8), (195, 0.8), (200, 0.8)], "unclear"),
        ([(50, 0.70), (100, 0.75), (200, 0.79)], "paying"),
        ([(20, 0.5), (400, 0.830), (600, 0.833), (900, 0.832)], "flat"),
        ([(400, 0.80), (600, 0.86), (900, 0.80)], "unclear"),
    ],
)
def test_the_verdict_on_rationales_goes_by_the_recent_trainings(points, state):
    assert plateau.rationale_verdict(points).state == state
