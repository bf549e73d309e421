from urllib.parse import quote
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation import ingest, queue
from annotation.records import Record
from tests import story

API = "/api/projects/flood/"


def test_an_annotator_saves_a_post_and_gets_the_next_in_one_request(project, first, api):
    ingest.store(project, story.records(5, labelled=False))
    client = api(first)
    shown, waiting = client.post("/api/projects/flood/next/", {"count": 2}).json()["posts"]

    answer = {"post": shown["id"], "labels": ["needs"], "rationales": [[0, 4]], "next": 2}
    saved = client.post("/api/projects/flood/annotations/", answer).json()

    assert saved["annotation"]["labels"] == ["needs"]
    assert saved["next"]["posts"][0] == waiting
    assert saved["next"]["progress"]["labels"] == 1
    assert project.labels.get().rationale == (0,)


@pytest.mark.parametrize("pool", [10, 1000])
def test_save_and_next_takes_a_fixed_number_of_queries(project, first, api, pool):
    ingest.store(project, story.records(pool, labelled=False))
    suggestion = queue.Suggestion((project.classes.first().pk,), (0,), 0.7, "FAC-BERT v1")
    picks = [queue.Pick(each.pk, "Hard.", True, suggestion) for each in project.wordings.all()]
    queue.refill(project, picks)
    client = api(first)
    shown = client.post(f"{API}next/", {"count": 3}).json()["posts"][0]
    answer = {"post": shown["id"], "labels": ["needs"], "rationales": [[0, 4]], "key": uuid4()}

    with CaptureQueriesContext(connection) as queries:
        assert client.post(f"{API}annotations/", answer | {"next": 3}).status_code == 201

    assert sum("SAVEPOINT" not in each["sql"] for each in queries) == 22


def test_a_suggestion_has_the_offsets_of_the_repost_that_is_shown(project, first, api):
    [post] = story.add(project, "RT @ana: 🌊🌊 Bridge collapsed in Beira")
    suggestion = queue.Suggestion((project.classes.first().pk,), (1, 2), 0.7, "FAC-BERT v1")
    queue.refill(project, [queue.Pick(post.wording_id, "Hard.", True, suggestion)])
    [card] = api(first).post(f"{API}next/").json()["posts"]
    assert card["suggestion"] == {
        "labels": ["damage"],
        "rationales": [[12, 28]],
        "priority": "",
        "confidence": 0.7,
        "by": "FAC-BERT v1",
    }


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"rationales": [[0, 15]]}, 400, "[0, 15] lies outside its text, which has 14"),
        ({"rationales": [[-1, 3]]}, 400, "lies outside"),
        ({"rationales": [[3, 3]]}, 400, "is empty"),
        ({"rationales": [[6, 0]]}, 400, "is reversed"),
        ({"rationales": [[1, 2, 3]]}, 400, "rationales.0"),
        ({"rationales": [[0, 6]], "labels": []}, 400, "needs a class"),
        ({"labels": ["fire"]}, 400, "Its classes are: damage, needs, irrelevant"),
        ({"seconds": "NaN"}, 400, "seconds"),
        ({"post": "t9"}, 404, "no post with the id “t9”"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(project, first, api, fields, status, cause):
    story.add(project, "bridge is down")
    response = api(first).post(f"{API}annotations/", {"post": "t0", "labels": ["damage"]} | fields)
    assert (response.status_code, project.annotations.count()) == (status, 0)
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("id", ["at://did:plc:x/post/3k?a#b", " 7", "a%2Fb", "9.06E+17"])
def test_any_id_can_be_answered_and_withdrawn(project, first, api, id):
    ingest.store(project, [Record(id, "bridge is down")])
    client = api(first)
    client.post(f"{API}annotations/", {"post": id, "labels": ["damage"]})
    assert project.labels.count() == 1
    client.delete(f"{API}annotations/{quote(id, safe='')}/")
    assert project.labels.count() == 0


@pytest.mark.parametrize("route", ["next/", "annotations/", "flags/"])
def test_viewers_and_outsiders_cannot_annotate(viewer, outsider, api, route):
    assert api(viewer).post(API + route).status_code == 403
    assert api(outsider).post(API + route).status_code == 404
