from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import random_array

from learning import metrics, quick
from learning.interface import ClassInfo, Dataset
from learning.quick import examples, ridge
from tests.learning import plain
from tests.learning.plain import CLASSES, DAMAGE, IRRELEVANT, NEEDS, answers, embed, example

TEST = plain.examples(90, first=900)


def score(model):
    return metrics.macro_f1(TEST, model.read([each.tokens for each in TEST]))


def test_it_learns_the_classes_and_gives_probabilities():
    model = quick.fit(plain.dataset(45), embed)
    assert score(model) == 1
    assert model.scores([each.tokens for each in TEST]).sum(axis=1) == pytest.approx(1)


def test_with_no_labels_it_goes_by_names_descriptions_keywords_and_typical_posts():
    classes = [
        ClassInfo("road_damage"),
        ClassInfo("b", description="People without water or food."),
        ClassInfo("c", keywords=("football", "concert")),
        ClassInfo("d", examples=("Has anyone seen my aunt?",)),
    ]
    model = quick.fit(Dataset(classes, []), embed)
    texts = "the road is gone", "no water left", "concert tonight", "anyone seen Jo?"
    assert answers(model, *texts) == [(0,), (1,), (2,), (3,)]


def test_one_class_seen_does_not_swallow_the_others():
    classes = [*CLASSES[:2], ClassInfo("irrelevant", keywords=("song", "match"))]
    seen = [each for each in plain.examples(30) if each.classes == (DAMAGE,)]
    model = quick.fit(Dataset(classes, seen), embed)
    assert answers(model, "bridge collapsed", "new song") == [(DAMAGE,), (IRRELEVANT,)]


def test_a_single_class_and_texts_with_no_words_are_answered():
    data = Dataset(CLASSES[:1], [example("", 0)], unlabelled=[(), ("!",)])
    model = quick.fit(data, embed)
    assert [each.scores.tolist() for each in model.read([(), ("地",)])] == [[1], [1]]
    assert model.read([]) == []


def test_a_rationale_decides_which_words_count():
    def taught(first, second):
        train = [
            example("alpha bravo", DAMAGE, rationale=first),
            example("charlie delta", NEEDS, rationale=second),
        ]
        return answers(quick.fit(Dataset(CLASSES, train), embed), "alpha delta")

    assert taught((0,), (0,)) == [(DAMAGE,)]
    assert taught((1,), (1,)) == [(NEEDS,)]


def test_other_spellings_and_other_numbers_count_as_the_same_words():
    train = [example("collapsed", DAMAGE), example("12 thirsty", NEEDS)]
    model = quick.fit(Dataset(CLASSES, train), lambda texts: np.zeros((len(texts), 1), "f4"))
    assert answers(model, "#bridgecollapse", "47") == [(DAMAGE,), (NEEDS,)]


def test_the_unlabelled_pool_carries_a_class_to_words_that_no_label_has():
    train = [example("bridge down", DAMAGE), example("water wanted", NEEDS)]
    pool = [("bridge", "rubble")] * 10 + [("water", "thirst")] * 10
    model = quick.fit(Dataset(CLASSES[:2], train, unlabelled=pool), embed)
    rubble, thirst = model.scores([("rubble",), ("thirst",)])
    assert min(rubble[DAMAGE], thirst[NEEDS]) > 0.7


def test_a_post_can_have_several_classes():
    def with_pairs(singles):
        return singles + [
            replace(a, tokens=a.tokens + b.tokens, classes=(DAMAGE, NEEDS), rationale=None)
            for a, b in zip(singles[0::3], singles[1::3], strict=True)
        ]

    model = quick.fit(Dataset(CLASSES, with_pairs(plain.examples(120)), multi_label=True), embed)
    test = with_pairs(TEST)
    assert metrics.evaluate(model, test, CLASSES, multi_label=True).accuracy > 0.9


@pytest.mark.parametrize("valid", [0, 200])
def test_confidence_matches_accuracy_when_labels_are_noisy(valid):
    random = np.random.default_rng(0)
    noisy = [
        replace(each, classes=(int(random.integers(3)),)) if random.random() < 0.45 else each
        for each in plain.examples(1400)
    ]
    model = quick.fit(Dataset(CLASSES, noisy[:600], noisy[600 : 600 + valid]), embed)
    scores = model.scores([each.tokens for each in noisy[800:]])
    right = scores.argmax(axis=1) == [each.classes[0] for each in noisy[800:]]
    assert scores.max(axis=1).mean() == pytest.approx(right.mean(), abs=0.07)


def test_a_saved_model_reads_as_before_and_holds_no_pickle(tmp_path):
    model = quick.fit(replace(plain.dataset(30), valid=TEST), embed)
    model.save(tmp_path)
    texts = [*(each.tokens for each in TEST), ("unheard",)]
    assert np.array_equal(quick.load(tmp_path, embed).scores(texts), model.scores(texts))
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}


def test_too_many_labels_are_thinned_but_a_rare_class_keeps_all_of_its_own():
    rare = [example(f"rare {n}", NEEDS) for n in range(3)]
    common = [example(f"common {n}", DAMAGE) for n in range(100)]
    assert set(examples.sample(rare + common, 10)) == {*rare, *common[-7:]}


def test_the_solver_finds_the_ridge_solution():
    random = np.random.default_rng(0)
    terms, spellings = (
        random_array(shape, density=0.2, format="csr", rng=random) for shape in ((40, 9), (9, 20))
    )
    features = ridge.Features(random.normal(size=(40, 5)) / 3, terms, spellings)
    targets, weights = random.normal(size=(40, 2)), random.random((40, 2)) + 0.1
    found = features.logits(ridge.solve(features, targets, weights))
    whole = np.c_[features.vectors, (terms @ spellings).toarray()]
    for own, target, weight in zip(found.T, targets.T, weights.T, strict=True):
        normal = whole.T * weight @ whole + ridge.PENALTY * np.eye(25)
        exact = whole @ np.linalg.solve(normal, whole.T @ (weight * target))
        assert own == pytest.approx(exact, abs=0.03)
