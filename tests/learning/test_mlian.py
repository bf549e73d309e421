import io
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from annotation import hints, ingest, projects
from annotation.schemes import Entry
from jobs.problem import Problem
from jobs.runner import silent
from learning import metrics, neural, portable, predictions, serving, training
from learning.encoders.runtime import per_text
from learning.interface import Dataset, Example
from tests import story
from tests.learning.test_neural import CLASSES, FILLER, TEST, TEXTS, TRAIN

SPEAKERS = ["Media", "People on the spot"]


def speaker(example):
    return SPEAKERS[example.classes == (2,)]


@pytest.fixture(scope="module")
def train(encoder, tmp_path_factory):
    def run(examples, epochs=15):
        folder = tmp_path_factory.mktemp("model")
        settings = neural.Settings(encoder, epochs=epochs)
        neural.train("mlian", Dataset(CLASSES, examples), settings, folder, silent)
        return folder

    return run


@pytest.fixture(scope="module")
def folder(train):
    """Two posts in three have a hint, and one of those takes several windows."""
    hinted = [replace(e, hint=speaker(e)) if n % 3 else e for n, e in enumerate(TRAIN)]
    return train([*hinted, Example((*FILLER * 9, "need", "water"), (2,), hint=SPEAKERS[1])])


def test_it_predicts_and_attends_for_posts_that_have_no_hint(folder):
    scores = metrics.evaluate(neural.load(folder), TEST, CLASSES, False)
    assert scores.macro_f1 > 0.95
    assert scores.attention_token_f1 > 0.85


def test_it_learns_to_guess_the_hint(folder):
    model = neural.load(folder)
    outputs = per_text(model.stages.runners[0], model.stages.cutter, TEXTS)
    guesses = [model.card.hints[words["guess"][0].argmax()] for words in outputs]
    assert np.mean([guess == speaker(e) for guess, e in zip(guesses, TEST, strict=True)]) > 0.85


def test_the_hint_moves_the_attention_and_the_class(train):
    import torch

    from learning.neural import network as equations
    from learning.neural import weights

    # Only the hint tells which of a post's two cues gives its class.
    text = ("roof", "gone", "need", "water")
    folder = train([Example(text, (2 * n,), hint=SPEAKERS[n]) for n in (0, 1)] * 40, epochs=10)
    network = weights.restore(folder, neural.Card.load(folder), "first")
    cutter = neural.load(folder).stages.cutter
    words, real = weights.read(network, cutter, [text, text], hints=torch.eye(2))
    attention = equations.attend(words["salience"], real)
    assert equations.pool(attention, words["evidence"]).argmax(dim=1).tolist() == [0, 2]
    assert not torch.allclose(attention[0], attention[1], atol=1e-4)


def test_padding_changes_nothing_and_the_graph_agrees_with_torch(folder):
    from learning.neural import weights

    model = neural.load(folder)
    network = weights.restore(folder, model.card, "first")
    texts = [("need", "water"), (*FILLER, "roof", "gone")]
    padded, _ = weights.read(network, model.stages.cutter, texts)
    [served] = per_text(model.stages.runners[0], model.stages.cutter, texts[:1])
    for name in ("salience", "evidence", "guess"):
        assert served[name] == pytest.approx(padded[name][0, :2].detach().numpy(), abs=0.15)


def test_it_trains_with_no_hint_at_all(train):
    model = neural.load(train(TRAIN, epochs=5))
    assert model.card.hints == []
    assert metrics.macro_f1(TEST, model.read(TEXTS)) > 0.9


@pytest.mark.parametrize("damaged", [["Media"], "Media", [1, 2], ["word " * 10**5]])
def test_an_import_whose_hints_do_not_fit_is_refused(folder, tmp_path, damaged):
    source = shutil.copytree(folder, tmp_path / "exported")
    card = json.loads((source / "card.json").read_text())
    (source / "card.json").write_text(json.dumps(card | {"hints": damaged}))
    with pytest.raises(Problem, match="Export it again"):
        neural.rebuild(source, tmp_path / "imported")


def test_a_project_s_model_learns_its_hints_and_goes_to_other_projects(learnable, manager):
    def read(project):
        [made] = predictions.for_texts(serving.live(project), ["bridge collapsed in Orlo"])
        return made

    hints.ask(learnable, "Who is speaking?", SPEAKERS)
    records = story.records(30)
    for number, record in enumerate(records[:20]):
        record.answers[0].hint = SPEAKERS[number % 2]
    ingest.store(learnable, records)
    version = training.train(learnable, training.Options(kind="mlian", epochs=1), silent)
    assert (str(version), version.data["hints"]) == ("MLIAN v1", 20)

    portable.export(version, file := io.BytesIO())
    same = projects.create("Storm", manager.user)
    other = projects.create("Riot", manager.user, [Entry("Damage"), Entry("looting")])
    for project in (same, other):
        portable.adopt(project, file, silent)
    assert read(same) == read(learnable)
    assert len(read(same)["attention"]) == 4
    assert list(read(other)["scores"]) == ["Damage", "looting"]
