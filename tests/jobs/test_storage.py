"""Machines with data folders of their own, which share a folder or a bucket."""

import io
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation import imports, ingest, previews
from annotation.reading.options import Options
from jobs import runner, storage
from jobs.problem import Problem
from learning import portable, serving, training, versions
from monitoring.sources import service as sources
from tests import services, story


@pytest.fixture(scope="module")
def stand_in():
    with services.s3() as variables:
        yield variables


@pytest.fixture
def bucket(stand_in, settings, monkeypatch, tmp_path):
    for name, value in stand_in.items():
        monkeypatch.setenv(name, value)
    options = {"bucket_name": stand_in["TOCSIN_FILES"].split("/")[2], "location": tmp_path.name}
    default = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    settings.STORAGES = settings.STORAGES | {"default": default}
    return options


@pytest.fixture
def folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "shared"


@pytest.fixture(params=["folder", "bucket"])
def shared(request):
    request.getfixturevalue(request.param)


@pytest.fixture
def on(settings, tmp_path):
    """`on(name)` moves to that machine, and gives a function that lists its copies of files."""

    def move(name):
        settings.HOME = home = tmp_path / name
        home.mkdir(exist_ok=True)
        serving._warm.cache_clear()
        return lambda: [each for each in home.glob("cache/*/**/*") if each.is_file()]

    return move


def test_one_machine_imports_and_plays_what_another_received(shared, on, manager, project, work):
    copies = on("web")
    upload = imports.receive(project, manager.user, SimpleUploadedFile("a.csv", b"text\nFlood\n"))
    assert previews.of(upload, Options()).posts[0].text == "Flood"
    imports.start(upload, Options())
    source = sources.add(project, "replay", file=ContentFile(b"text\nStorm\n", "b.csv"))
    on("worker")
    work("import", "poll")
    assert sorted(project.posts.values_list("text", flat=True)) == ["Flood", "Storm"]
    assert not list(storage.walk("uploads"))
    storage.delete(source.files)
    on("web")
    storage.drop_stale_copies()
    assert not copies()


def test_one_machine_serves_what_another_trained_until_it_is_deleted(
    bucket, on, learnable, django_capture_on_commit_callbacks
):
    ingest.store(learnable, story.records(30))
    on("trainer")
    first, _ = (training.train(learnable, training.Options(epochs=1), runner.silent) for _ in "12")
    [expected] = serving.Served.of(first).read([("bridge", "collapsed")])
    copies = on("web")
    [reading] = serving.Served.of(first).read([("bridge", "collapsed")])
    assert reading.scores.tolist() == expected.scores.tolist()
    storage.drop_stale_copies()
    assert copies()

    on("trainer")
    with django_capture_on_commit_callbacks(execute=True):
        versions.delete(first)
    on("web")
    storage.drop_stale_copies()
    assert not copies()


def test_one_machine_adopts_the_model_file_that_another_received(bucket, on, learnable, work):
    ingest.store(learnable, story.records(30))
    on("web")
    file = io.BytesIO()
    portable.export(training.train(learnable, training.Options("quick"), runner.silent), file)
    portable.request(learnable, file)
    on("trainer")
    work("adopt")
    assert (serving.live_version(learnable).number, list(storage.walk("uploads"))) == (2, [])


def test_a_shared_folder_is_read_in_place(folder, on, settings):
    copies = on("web")
    storage.save("uploads/a", ContentFile(b"1"))
    assert (storage.local_file("uploads/a"), copies()) == (settings.MEDIA_ROOT / "uploads/a", [])


def test_a_draft_stays_while_it_is_written_and_goes_once_its_writer_has(bucket, on):
    copies = on("trainer")
    with storage.draft("models/a") as draft:
        (draft / "weights").write_bytes(b"1")
        storage.drop_stale_copies()
        assert copies() == [draft / "weights"]
    storage.drop_stale_copies()
    assert not copies()


def test_a_copy_goes_also_when_the_rest_of_its_folder_stays(bucket, on):
    copies = on("web")
    for name in ("replays/1/old", "replays/1/new"):
        storage.save(name, ContentFile(b"1"))
        storage.local_file(name)
    on("worker")
    storage.delete("replays/1/old")
    on("web")
    storage.drop_stale_copies()
    assert [each.name for each in copies()] == ["new"]


def test_a_download_that_broke_off_is_never_taken_for_a_model(bucket, on, monkeypatch):
    on("web")
    for name in "ab":
        storage.save(f"models/m/{name}", ContentFile(name.encode()))
    with monkeypatch.context() as patch:
        patch.setattr(storage.shutil, "copyfileobj", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            storage.local_folder("models/m")
    assert sorted(each.read_text() for each in storage.local_folder("models/m").iterdir()) == [
        *"ab"
    ]


def test_what_no_row_names_is_deleted_once_it_is_old(shared, on, monkeypatch):
    on("web")
    names = ["models/kept/weights", "models/lost/weights", "models/stray"]
    for name in names:
        storage.save(name, ContentFile(b"1"))
    storage.delete_abandoned("models", ["models/kept"])
    assert sorted(storage.walk("models")) == names
    monkeypatch.setattr(storage, "ABANDONED_AFTER", timedelta(minutes=-1))
    storage.delete_abandoned("models", ["models/kept"])
    assert list(storage.walk("models")) == names[:1]


@pytest.mark.parametrize("fetch", [storage.local_file, storage.local_folder])
def test_a_missing_file_points_to_the_setting(shared, on, fetch):
    on("web")
    with pytest.raises(Problem, match="same TOCSIN_FILES"):
        fetch("models/elsewhere")


def test_a_wrong_bucket_is_named(bucket, on):
    on("web")
    bucket["bucket_name"] = "misspelt"
    with pytest.raises(Problem, match=r"TOCSIN_FILES can't be used.*does not exist"):
        storage.save("uploads/a", ContentFile(b"1"))


@pytest.mark.parametrize("name", ["", "models", "models/", "models/.."])
def test_a_blank_name_never_deletes_everything(folder, name):
    with pytest.raises(ValueError, match="names no entry"):
        storage.delete(name)
