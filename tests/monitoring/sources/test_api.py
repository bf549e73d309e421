"""Batches, and managing sources through the API."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from monitoring.sources import labels
from monitoring.tracking import service as tracking
from tests import story

API = "/api/projects/flood/"


@pytest.fixture
def send(api, manager):
    client = api(manager)
    return lambda **batch: client.post(f"{API}batches/", batch)


def test_a_batch_sent_again_adds_nothing_with_ids_or_without(project, send):
    posts = [{"id": 1294030472427835393, "text": "Bridge down", "place": "Orlo"}]
    posts += [{"text": "Need water"}] * 2
    first, again = (send(posts=posts).json() for _ in range(2))
    assert [(each["added"], each["already_there"]) for each in (first, again)] == [(3, 0), (0, 3)]
    assert project.posts.get(external_id="1294030472427835393").metadata == {"place": "Orlo"}
    assert not project.posts.filter(created_at=None).exists()
    assert (project.wordings.count(), project.sources.get().added) == (2, 3)


def test_each_bad_post_is_named_and_the_good_ones_are_stored(send, texts):
    bad = {
        "is an object": None,
        "no `text`": {"message": "Hello"},
        "not a date": {"text": "a", "created_at": "soon"},
        "either of two days": {"text": "b", "created_at": "01/02/2026"},
        "NUL": {"text": "d\0"},
    }
    receipt = send(posts=[*bad.values(), {"text": "Good", "label": "needs"}]).json()
    assert (receipt["added"], texts()) == (1, ["Good"])
    for index, (cause, refusal) in enumerate(zip(bad, receipt["refusals"], strict=True)):
        assert (refusal["index"], cause in refusal["cause"]) == (index, True)


def test_a_batch_that_is_too_large_or_no_batch_stores_nothing(send, texts):
    assert "no more than 500" in send(posts=[{"text": "a"}] * 501).json()["detail"]
    assert send(posts=[{"text": "a" * 50_000}] * 50).status_code == 413
    assert send(text="Bridge down").status_code == 400
    assert texts() == []


def test_a_batch_can_delete(send, texts):
    send(posts=[{"id": "a", "text": "One"}, {"id": "b", "text": "Two"}])
    assert [send(delete=["a", "z"]).json()["deleted"] for _ in range(2)] == [1, 0]
    assert texts() == ["Two"]


def test_paused_batches_are_refused_whole(project, api, manager, send, texts):
    send(posts=[])
    one = f"{API}sources/{project.sources.get().pk}/"
    api(manager).patch(one, {"paused": True})
    assert "nothing was stored" in send(posts=[{"text": "One"}]).json()["detail"]
    assert api(manager).patch(one, {"paused": False}).json()["due_at"] is None
    send(posts=[{"text": "Two"}])
    assert texts() == ["Two"]


def test_a_source_is_added_once_paused_and_removed_and_keeps_its_token(api, manager, server):
    client = api(manager)
    new = {"kind": "mastodon", "address": server.url, "terms": ["#flood"], "token": "s3cret"}
    added = client.post(f"{API}sources/", new).json()
    assert (added["name"], added["state"]) == ("#flood on 127.0.0.1", "starting")
    assert "already has this source" in client.post(f"{API}sources/", new).json()["detail"]
    assert "s3cret" not in client.get(f"{API}sources/").text
    one = f"{API}sources/{added['id']}/"
    assert client.patch(one, {"paused": True}).json()["state"] == "paused"
    assert (client.delete(one).status_code, client.get(one).status_code) == (204, 404)
    assert server.asked == []


def test_a_replay_is_uploaded_with_how_to_read_it(project, api, manager, turn, texts):
    file = SimpleUploadedFile("a.csv", b"one,two\nBridge down,x\n")
    new = {"kind": "replay", "file": file, "speed": 5, "column": ["text=one"]}
    assert api(manager).post(f"{API}sources/", new, format="multipart").status_code == 201
    turn(project.sources.get())
    assert texts() == ["Bridge down"]


def test_only_managers_send_batches_or_see_sources(api, first):
    assert api(first).post(f"{API}batches/", {"posts": []}).status_code == 403
    assert api(first).get(f"{API}sources/").status_code == 403


def test_labels_that_do_not_fit_change_nothing_and_cost_no_post(project, send, texts):
    posts = [{"text": "a", "label": "SMS"}, {"text": "b", "labels": ["damage", "needs"]}]
    notes = send(posts=posts).json()["notes"]
    assert [each["message"] for each in notes] == [labels.UNKNOWN, labels.SEVERAL]
    assert (texts(), project.classes.count(), project.labels.count()) == (["a", "b"], 3, 0)


def test_a_batch_is_sifted_only_when_it_asks(project, send):
    tracking.start(project, [each.text for each in story.records(50)], use_encoder=False)
    assert send(posts=[{"text": "My father cannot breathe"}]).json()["added"] == 1
    assert send(posts=[{"text": "Soup recipes, ranked"}], sift=True).json()["set_aside"] == 1
