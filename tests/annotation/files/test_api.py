import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.models import Import
from jobs import runner
from learning import predictions, serving
from tests import story
from tests.frontend import keyword_model

CSV = b"ref,what,kind\n1,Bridge down,damage\n2,No water,needs\n"


def url(name, *more):
    return reverse(f"api:{name}", args=["flood", *more])


def upload(client, content, name="posts.csv", **fields):
    fields["file"] = SimpleUploadedFile(name, content)
    return client.post(url("imports"), fields, format="multipart")


def lines(response):
    return [json.loads(line) for line in b"".join(response.streaming_content).splitlines()]


def test_an_upload_is_imported_by_a_worker_and_undone_by_one(api, manager, work, project):
    client = api(manager)
    id = upload(client, CSV, column=["text=what", "label=kind"]).json()["id"]
    kept = Import.objects.get().file
    assert not project.posts.exists()
    work("import")
    done = client.get(url("import", id)).json()
    assert (done["state"], done["report"]["added"], project.labels.count()) == ("done", 2, 2)
    assert not kept.storage.exists(kept.name)

    assert client.post(url("import-undo", id)).status_code == 202
    work("import")
    assert not project.posts.exists()
    assert "nothing to undo" in client.post(url("import-undo", id)).json()["detail"]


def test_a_held_upload_is_previewed_corrected_and_started(api, manager, work, project):
    client = api(manager)
    id = upload(client, CSV, hold=True).json()["id"]
    guessed = client.get(url("import-preview", id)).json()
    assert (guessed["columns"], guessed["posts"]) == (["ref", "what", "kind"], [])
    assert "No column looks like" in guessed["fault"]
    options = {"column": ["text=what", "id=ref"]}
    corrected = client.get(url("import-preview", id), options).json()
    assert corrected["posts"][0] == {"id": "1", "text": "Bridge down", "kind": "damage"}
    client.post(url("import-start", id), options)
    work("import")
    assert project.posts.count() == 2


def test_a_refused_file_stores_nothing_and_can_be_started_again_without_its_bad_rows(
    api, manager, work, project
):
    client = api(manager)
    started = upload(client, b'{"text": "fine"}\n{"text": \n', "posts.jsonl").json()
    runner.run(started["job"]["id"])
    refused = client.get(url("import", started["id"])).json()
    assert "posts.jsonl, line 2" in refused["job"]["error"]
    assert (refused["report"]["refused"], project.posts.count()) == (1, 0)
    client.post(url("import-start", started["id"]), {"skip_refused": True})
    work("import")
    assert project.posts.count() == 1


@pytest.mark.parametrize(
    "bad", [{"column": "colour=red"}, {"time_zone": "../etc"}, {"encoding": "zip"}]
)
def test_a_bad_option_keeps_no_upload(api, manager, bad):
    assert upload(api(manager), CSV, **bad).status_code == 400
    assert not Import.objects.exists()


def test_annotators_neither_import_nor_export_and_outsiders_find_nothing(api, first, outsider):
    assert upload(api(first), CSV).status_code == api(first).get(url("export")).status_code == 403
    assert api(outsider).get(url("export")).status_code == 404


def test_an_export_is_filtered_and_streamed_as_a_file(api, manager, bring):
    bring([each.as_json() for each in story.records(9)])
    asked = {"label": "damage", "since": "2026-03-01T02:00"}
    response = api(manager).get(url("export"), asked, headers={"Accept": "application/x-ndjson"})
    assert response["Content-Disposition"] == 'attachment; filename="flood.jsonl"'
    assert [post["id"] for post in lines(response)] == ["p3", "p6"]


def test_predictions_come_on_request_and_never_as_labels(
    api, manager, project, monkeypatch, bring, read, file
):
    keyword_model.labelled_and_trained(project, monkeypatch)
    bring([{"id": "new", "text": "@ana the bridge collapsed at Zeta"}])
    client, asked = api(manager), {"text": "zeta", "predictions": True}
    assert "still to read" in client.get(url("export"), asked).json()["detail"]
    predictions.ensure(serving.live(project), project.wordings.all())
    assert list(lines(client.get(url("export"), {"text": "zeta"}))[0]) == ["id", "text"]

    [post] = lines(client.get(url("export"), asked | {"pseudonymise": True}))
    assert (post["prediction"]["label"], "label" in post) == ("damage", False)
    assert "bridge" in [
        post["text"][start:end] for start, end, _ in post["prediction"]["attention"]
    ]
    for format in ("jsonl", "csv", "excel", "doccano", "prodigy", "label-studio"):
        content = b"".join(client.get(url("export"), asked | {"format": format}).streaming_content)
        posts = read(file("again", content))
        assert (posts, len(posts.report.notes)) == (
            [{"id": "new", "text": "@ana the bridge collapsed at Zeta"}],
            1,
        )
