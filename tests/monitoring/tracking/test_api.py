import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation import ingest
from annotation.records import Record
from monitoring.tracking import seeds
from tests import story
from tests.monitoring.tracking import streams


def url(name, *more):
    return reverse(f"api:{name}", args=["flood", *more])


def test_a_manager_starts_looks_rescues_and_stops(api, manager, arrive):
    client = api(manager)
    assert client.get(url("tracking")).status_code == 404
    started = client.post(url("tracking"), {"texts": streams.seeds(), "graphs_only": True})
    assert (started.status_code, started.data["seeds"]) == (201, 30)
    kept = arrive([*streams.records(99), Record("near", "the sandbags of my dreams")])
    state = client.get(url("tracking")).json()
    assert (state["kept"], state["rejected"]) == (len(kept), 100 - len(kept))
    assert {each["term"] for each in state["terms"][:2]} == {"orlo", "flood"}

    found = client.get(url("rejected")).json()
    assert (found["count"], found["has_more"]) == (100 - len(kept), True)
    assert client.get(url("rejected"), {"page": 3}).json()["rejected"] == []
    [miss] = client.get(url("rejected"), {"text": "dreams"}).json()["rejected"]
    assert client.post(url("rescue", miss["id"])).json() == {"posts": [miss["post"]]}
    assert manager.project.posts.filter(external_id="near").exists()
    assert client.delete(url("tracking")).status_code == 204
    assert client.get(url("tracking")).status_code == 404


def test_seeds_come_from_a_file_or_from_the_projects_posts(api, manager, project):
    ingest.store(project, story.records(12))
    client, file = api(manager), SimpleUploadedFile("a.csv", b"Tweet,priority\nFlood,x\nRain,y\n")
    assert client.post(url("tracking"), {"file": file}, format="multipart").data["seeds"] == 2
    assert client.post(url("tracking"), {"ids": ["p0", "p1", "p2"]}).data["seeds"] == 3
    assert client.post(url("tracking"), {"posts": {"label": "needs"}}).data["seeds"] == 4
    assert client.post(url("tracking"), {"posts": {}}).data["seeds"] == 12


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "no seed posts"),
        ({"ids": ["nowhere"]}, "no post with the id"),
        ({"posts": {"text": "volcano"}}, "No post in Flood matches"),
        ({"file": SimpleUploadedFile("a.txt", b"a" * (seeds.MOST_UPLOADED_BYTES + 1))}, "2 MB"),
    ],
)
def test_bad_seeds_leave_the_running_tracker_alone(api, manager, tracked, body, cause):
    form = "multipart" if "file" in body else "json"
    refused = api(manager).post(url("tracking"), body, format=form)
    assert refused.status_code == 400
    assert cause in refused.content.decode()
    assert api(manager).get(url("tracking")).data["seeds"] == 30


def test_an_annotator_only_looks_and_an_outsider_sees_nothing(api, first, outsider, tracked):
    client = api(first)
    assert client.get(url("rejected")).status_code == 200
    assert client.post(url("tracking"), {"texts": ["flood"]}).status_code == 403
    assert client.delete(url("tracking")).status_code == 403
    assert client.post(url("rescue", 1)).status_code == 403
    assert api(outsider).get(url("rejected")).status_code == 404
