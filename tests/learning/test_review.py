import numpy as np
import pytest

from annotation import classes, ingest, saving
from jobs import service as jobs
from learning import phrases, serving
from learning.interface import Reading
from learning.models import ModelVersion
from tests import story

KEYWORDS = ["bridge", "water"]  # of damage and of needs; a text with neither is irrelevant


class OneWordModel:
    """Its answers are known, so that the tests are of the review and not of a model."""

    def read(self, texts):
        return [self.read_one(text) for text in texts]

    def read_one(self, text):
        given = next((n for n, word in enumerate(KEYWORDS) if word in text), 2)
        at = text.index(KEYWORDS[given]) if given < 2 else 0
        scores, attention = np.full(3, given / 10), np.zeros(len(text))
        scores[given], attention[at] = 1 - given / 5, 1
        return Reading(scores.astype("float32"), (given,), (at,), attention.astype("float32"))


@pytest.fixture
def live(project, monkeypatch):
    monkeypatch.setattr(serving, "_warm", lambda version, gpu: OneWordModel())
    ids = tuple(each.pk for each in project.active_classes())
    return ModelVersion.objects.create(
        project=project,
        number=1,
        kind="fac-bert",
        live=True,
        folder="x",
        class_ids=ids,
        revision=0,
        settings={"encoder": project.encoder},
    )


@pytest.fixture
def shown(learnable, live, manager, first, api, work):
    texts = ["bridge down", "no water at the bridge", "need water now", "nice day"]
    right, wrong, marked_apart, _ = story.add(learnable, *texts)
    story.add(learnable, "RT @radio: bridge down")
    damage, needs = classes.named(learnable, ["damage", "needs"])
    saving.save(first, right, [damage], [[0, 11]])
    saving.save(first, wrong, [needs])
    saving.save(first, marked_apart, [needs], [[0, 4]])
    jobs.request("score", learnable.pk)
    work("score")
    return lambda **query: api(manager).get("/api/projects/flood/attention/", query).json()["posts"]


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ({}, [3, 2, 1, 0]),
        ({"predicted": "damage"}, [1, 0]),
        ({"max_confidence": 0.85, "order": "most-sure"}, [2, 3]),
        ({"show": "unlabelled"}, [3]),
        ({"show": "other-class"}, [1]),
        ({"show": "other-rationale"}, [2]),
        ({"label": "needs", "predicted": "damage"}, [1]),
        ({"phrase": "Water"}, [2, 1]),
        ({"split": "test"}, []),
    ],
)
def test_the_review_filters_distinct_posts(shown, query, numbers):
    assert [post["id"] for post in shown(**query)] == [f"t{number}" for number in numbers]


def test_a_row_has_the_attention_map_beside_the_human_rationale(shown):
    row = shown()[-1]
    assert (row["copies"], row["rationales"]) == (2, [[0, 11]])
    assert row["prediction"]["attention"] == [[0, 6, 1], [7, 11, 0]]


def test_masking_a_word_moves_the_prediction(live, manager, api):
    def probe(**more):
        body = {"text": "🌊 RT @a: no water at the Bridge", **more}
        return api(manager).post("/api/projects/flood/probe/", body).json()

    assert (probe()["label"], probe()["rationales"]) == ("damage", [[25, 31]])
    assert probe(masked=[[25, 31]])["label"] == "needs"
    assert "outside its text" in probe(masked=[[25, 99]])["detail"]


def test_predictions_have_offsets_into_each_reposts_own_text(live, manager, api):
    texts = ["Bridge down", "RT @radio: bridge down http://t.co/x"]
    one, repost = api(manager).post("/api/projects/flood/predict/", {"texts": texts}).json()
    assert (one["rationales"], repost["rationales"]) == ([[0, 6]], [[11, 17]])
    assert [weight for _, _, weight in repost["attention"]] == [0, 0, 1, 0, 0]


def test_evaluation_reports_the_test_posts_or_says_how_to_get_some(project, live, manager, api):
    url = "/api/projects/flood/evaluation/"
    ingest.store(project, story.records(6))
    assert "no labelled test posts" in api(manager).get(url).json()["detail"]
    ingest.store(project, story.records(9, split="test", first=6))
    assert api(manager).get(url).json()["posts"] == 9


def test_with_no_model_the_review_says_what_to_do(manager, api):
    assert "train one" in api(manager).get("/api/projects/flood/attention/").json()["detail"]


def test_phrases_expose_a_shortcut_and_leave_out_common_words():
    damage = [(("the", "roof", "in", "orlo!"), [0.3, 0.1, 0.0, 0.6], 1)] * 3
    needs = [(("the", "food", "in", "vesna"), [0.3, 0.7, 0.0, 0.0], 2)] * 3
    leaning = phrases.leaned_on(damage + needs, count=1)
    assert "orlo" in leaning[1][0].text.split()
    assert (leaning[1][0].posts, leaning[1][0].share) == (3, 1)
    assert "the" not in [each.text for each in phrases.leaned_on(damage + needs, count=9)[2]]
