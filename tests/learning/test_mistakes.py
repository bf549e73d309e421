from dataclasses import replace

from learning.interface import Dataset
from learning.mistakes import suspects
from tests.learning import plain
from tests.learning.plain import CLASSES, DAMAGE, IRRELEVANT, NEEDS, embed


def found(train, multi_label=False):
    data = Dataset(CLASSES, train, multi_label=multi_label)
    return {each.row: each.suggested for each in suspects(data, embed, lambda *_: None)}


def test_exactly_the_wrong_labels_are_listed_with_the_right_class():
    train = plain.examples(150)
    assert found(train) == {}
    train[0], train[1] = (replace(each, classes=(IRRELEVANT,)) for each in train[:2])
    assert found(train) == {0: (DAMAGE,), 1: (NEEDS,)}


def test_with_several_classes_a_post_a_spare_one_is_a_mistake_too():
    train = plain.examples(150)
    train[0] = replace(train[0], classes=(DAMAGE, NEEDS))
    assert found(train, multi_label=True) == {0: (DAMAGE,)}
