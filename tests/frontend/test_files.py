from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.models import Import
from jobs import runner
from tests import story

FILES = "/projects/flood/files/"


def upload(client, content):
    return client.post(FILES, {"file": SimpleUploadedFile("posts.jsonl", content)}).url


def test_a_bad_row_past_the_preview_is_listed_with_a_way_on(browse, manager):
    client = browse(manager)
    page = upload(client, b'{"text": "fine"}\n' * 300 + b'{"text": "a", "created_at": "soon"}\n')
    assert "Leave out the rows" not in client.get(page).text
    client.post(page)
    runner.run(Import.objects.get().job_id)
    shown = client.get(page).text
    assert all(each in shown for each in ("Nothing was imported", "Line 301", "Leave out the rows"))
    assert "--column" not in shown


def test_a_discarded_upload_is_deleted(browse, manager):
    client = browse(manager)
    page = upload(client, b'{"text": "fine"}\n')
    kept = Import.objects.get().file
    client.post(f"{page}undo/")
    assert not Import.objects.exists()
    assert not kept.storage.exists(kept.name)


def test_a_reviewer_exports_but_does_not_import(browse, reviewer, viewer, project):
    story.add(project, "Bridge down")
    client, export = browse(reviewer), reverse("export", args=["flood"])
    shown = client.get(FILES).text
    assert ("Download" in shown, "Drop a file" in shown) == (True, False)
    assert b"Bridge down" in b"".join(client.get(export, {"format": "csv"}).streaming_content)
    assert client.post(FILES).status_code == browse(viewer).get(export).status_code == 403
