from datetime import timedelta
from unittest.mock import Mock

import numpy as np
import orjson
import pytest
from click.testing import CliRunner
from safetensors.numpy import load_file

from annotation import ingest, leases, projects, readers
from jobs import service as jobs
from jobs.models import Job
from jobs.problem import Problem
from learning import choices, encoders, fluency, neural, retraining, top_up, vectors
from learning.encoders import DEFAULT, MULTILINGUAL, export, hub, pretrained
from learning.interface import ClassInfo, Dataset, Example
from learning.neural import settings as neural_settings
from learning.selection import planner
from tests import abroad, story
from tests.frontend import keyword_model
from tests.installation import Installation
from tocsin import cli


@pytest.fixture
def download(monkeypatch):
    """Stands in for Hugging Face, on a machine that has no encoder yet."""
    keyword_model.install(monkeypatch)
    monkeypatch.setattr(hub, "is_downloaded", lambda name: False)
    monkeypatch.setattr(hub, "locate", locate := Mock())
    return locate


@pytest.fixture
def english(project, download):
    ingest.store(project, story.records(30))
    return project


@pytest.fixture
def mixed(english):
    ingest.store(english, abroad.records("es", 30))
    return english


def tocsin(*arguments):
    result = CliRunner().invoke(cli.main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result


def trained_with(project, kind="fac-bert"):
    return keyword_model.train(project, kind).settings["encoder"]


def test_an_english_project_keeps_the_english_encoder_and_downloads_no_other(english, download):
    assert {trained_with(english), choices.encoder(english)} == {DEFAULT}
    download.assert_not_called()


def test_unlabelled_posts_in_another_language_make_everything_multilingual(mixed):
    used = {trained_with(mixed), trained_with(mixed, "quick"), choices.encoder(mixed)}
    assert used == {MULTILINGUAL}


def test_the_project_s_own_choice_stands(mixed, download):
    projects.change(mixed, encoder=DEFAULT)
    assert {trained_with(mixed), choices.encoder(mixed)} == {DEFAULT}
    download.assert_not_called()


def test_an_automatic_training_follows_a_project_that_has_become_multilingual(english, work):
    assert trained_with(english) == DEFAULT
    ingest.store(english, abroad.records("es", 60, labelled=True))
    retraining.consider(english)
    work("train")
    assert english.versions.get(live=True).settings["encoder"] == MULTILINGUAL


def test_offline_the_english_encoder_stands_in_until_the_other_can_be_had(mixed, download):
    download.side_effect = Problem("No connection.")
    assert "could not be downloaded" in tocsin("train", "flood").stderr
    mixed.tally.refresh_from_db()
    assert {mixed.versions.get().settings["encoder"], choices.encoder(mixed)} == {DEFAULT}

    download.side_effect = None
    choices.fetch_encoder(mixed)
    assert (download.call_count, choices.encoder(mixed)) == (1, DEFAULT)
    Job.objects.all().delete()
    mixed.tally.encoder_missed_at -= timedelta(hours=1)
    choices.fetch_encoder(mixed)
    assert choices.encoder(mixed) == MULTILINGUAL
    assert Job.objects.filter(kind="score").exists()


def test_posts_in_a_language_that_the_model_lacks_get_a_plain_message(
    english, tmp_path, api, manager
):
    trained_with(english)
    file = Installation(tmp_path).file
    assert "encoder" not in tocsin("predict", "flood", file("a.jsonl", story.records(9))).stderr
    spanish = file("b.jsonl", abroad.records("es", 9, labelled=True))
    for command in ("predict", "evaluate"):
        said = tocsin(command, "flood", spanish).stderr
        assert "9 of 9 texts are in Spanish, which the encoder e5-small-v2 was not made for" in said
        assert MULTILINGUAL in said
    texts = [abroad.TEXTS["es"][0], "the bridge is down and we need water"]
    made = api(manager).post("/api/projects/flood/predict/", {"texts": texts}).json()
    assert ["warning" in each for each in made] == [True, False]


def test_there_is_no_warning_about_a_stray_post_or_an_encoder_that_tocsin_does_not_know():
    assert not fluency.warning(DEFAULT, {"en": 99, "es": 1})
    assert not fluency.warning("team/own", {"es": 9})
    assert not fluency.warning(MULTILINGUAL, {"es": 9, "": 9})
    assert "Only labels in the same language" in fluency.warning(MULTILINGUAL, {"ht": 9})


def test_scores_are_given_for_each_language(english):
    ingest.store(english, story.records(12, split="test", first=30))
    ingest.store(english, abroad.records("es", 6, labelled=True, split="test"))
    trained_with(english)
    scores = orjson.loads(tocsin("evaluate", "flood", "--json").stdout)
    by_code = {each["language"]: each for each in scores["languages"]}
    # The stand-in knows no Spanish word, and so calls all six irrelevant.
    assert (by_code["es"]["posts"], by_code["es"]["macro_f1"]) == (6, pytest.approx(1 / 6))
    assert (by_code["es"]["accuracy"], by_code["en"]["accuracy"]) == (pytest.approx(1 / 3), 1)
    assert "Spanish" in tocsin("evaluate", "flood").stdout


@pytest.fixture
def refitted(learnable, work):
    vectors._remembered.clear()
    ingest.store(learnable, story.records(30) + story.records(90, labelled=False, first=30))
    ingest.store(learnable, abroad.records("ne", 12))

    def the_queue():
        jobs.request("refit", learnable.pk)
        work("refit")
        return learnable.queue.filter(holder=None)

    return the_queue


def test_the_shortlist_has_no_post_that_nobody_at_work_reads(refitted, first):
    readers.declare(first, ["ne"])
    leases.take(first)
    assert set(refitted().values_list("wording__language", flat=True)) == {"ne"}


def test_a_rare_language_is_topped_up_with_suggestions_for_its_reader(
    refitted, first, second, monkeypatch
):
    monkeypatch.setattr(planner, "SHORTLIST", 3)
    readers.declare(first, ["ne"])
    leases.take(first), leases.take(second)
    nepali = refitted().filter(wording__language="ne")
    assert len(nepali) == top_up.ENOUGH
    assert all(each.suggested_classes for each in nepali)


def test_the_multilingual_encoder_keeps_every_layer_and_trains_the_upper_ones(
    encoder, tmp_path, monkeypatch
):
    tuning = neural.Settings(MULTILINGUAL).tuning
    assert (tuning.kept, tuning.trained) == (None, 6)

    deep, cutter = pretrained.load(encoder)
    deep.config.num_hidden_layers = 2
    deep = type(deep)(deep.config)
    before = {name: each.half().numpy(force=True) for name, each in deep.state_dict().items()}
    monkeypatch.setattr(pretrained, "load", lambda name, layers: (deep, cutter))
    monkeypatch.setitem(neural_settings._TUNINGS, "deep", neural_settings.Tuning(trained=1))
    posts = [Example(("bridge", "down"), (0,)), Example(("need", "water"), (1,))]
    data = Dataset([ClassInfo("damage"), ClassInfo("needs")], posts)
    neural.train("fac-bert", data, neural.Settings("deep", epochs=3), tmp_path, lambda *_: None)
    after = load_file(tmp_path / "first.safetensors")
    moved = [name for name in before if not np.array_equal(before[name], after[f"encoder.{name}"])]
    assert moved
    assert all(name.startswith("encoder.layer.1.") for name in moved)


def test_a_large_vocabulary_is_served_in_eight_bits_with_the_same_vectors(
    encoder, tmp_path, monkeypatch
):
    texts = [("bridge", "down"), ("we", "need", "clean", "water")]
    whole = encoders.embedder(encoder, tmp_path / "whole")(texts)
    monkeypatch.setattr(export, "_LARGE_VOCABULARY", 100)
    assert encoders.embedder(encoder, tmp_path / "small")(texts) == pytest.approx(whole, abs=0.01)
    small, large = (next(tmp_path.glob(f"{each}/*/*.onnx")).stat() for each in ("small", "whole"))
    assert small.st_size < large.st_size / 1.5
