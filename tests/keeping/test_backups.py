"""Backing up, restoring and upgrading."""

import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client

from annotation import accounts, ingest, projects, search
from annotation.models import Post, Project
from annotation.places import gazetteers
from jobs import runner, storage
from jobs.models import Job
from jobs.problem import Problem
from keeping import dropping, erasing, schema, upgrading
from keeping.backups import archive, databases, making, restoring, rows
from keeping.selecting import Selection
from monitoring.models.triage import Delivery
from tests import coast, services, story
from tests.jobs.test_storage import bucket, stand_in  # noqa: F401
from tests.keeping.furnishing import AUTHOR, MARKER, add_version

RESUMED = {"jobs.Job", "monitoring.Webhook", "monitoring.Delivery"}
RELEASES = sorted(Path(__file__).with_name("releases").glob("*.zip"))


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(databases, "PATIENCE", 0.1)


def everything():
    """Each table's rows as Django reads them, and each stored file."""
    tables = {
        each._meta.label: list(each._base_manager.order_by("pk").values())
        for each in apps.get_models(include_auto_created=True)
        if each._meta.label not in RESUMED
    }
    names = (name for area in ("models", "uploads", "replays") for name in storage.walk(area))
    return tables | {name: storage.local_file(name).read_bytes() for name in names}


def in_a_thread(action):
    """With a connection of its own, as another process has."""
    thread = threading.Thread(target=lambda: (action(), connection.close()))
    thread.start()
    thread.join()


def test_every_kind_of_column_is_one_that_a_backup_can_carry():
    tables = apps.get_models(include_auto_created=True)
    kinds = {rows._kind(field) for table in tables for field in rows._fields(table)}
    plain = ("AutoField", "IntegerField", "BooleanField", "CharField", "TextField", "SlugField")
    others = {each for each in kinds if not each.endswith((*plain, "JSONField", "FileField"))}
    assert others <= rows._READERS.keys()


@pytest.mark.services
@pytest.mark.skipif(not services.postgres_programs(), reason="PostgreSQL is not installed.")
def test_everything_comes_back_by_way_of_postgresql(home, unmigrated, at, tmp_path):
    before = everything()
    making.make(tmp_path / "from-sqlite.zip")
    with services.postgres() as url, at("server", url):
        restoring.restore(tmp_path / "from-sqlite.zip")
        assert everything() == before
        making.make(tmp_path / "from-postgresql.zip")
        assert Project.objects.create(slug="next").pk == 2

        server = connection.get_new_connection(connection.get_connection_params())
        with closing(server), pytest.raises(Problem, match="Stop `tocsin serve`"):
            restoring.restore(tmp_path / "from-sqlite.zip", replace=True)
        with pytest.raises(ZeroDivisionError), databases.replacement():
            raise ZeroDivisionError
        assert Project.objects.count() == 2

        flood = projects.named("flood")
        assert erasing.request(flood, Selection(author=AUTHOR, reposts=True)).posts == 1
        runner.run_here("purge", flood.pk, runner.silent)
        dropping.request(flood)
        runner.run_here("purge", flood.pk, runner.silent)
        assert (Project.objects.get().slug, Post.objects.count()) == ("next", 0)
    with at("laptop"):
        restoring.restore(tmp_path / "from-postgresql.zip")
        assert everything() == before
        assert Post.objects.filter(created_at=story.START).count() == 2


def test_a_gazetteer_that_waits_is_restored_and_goes_with_its_project(
    home, unmigrated, at, tmp_path
):
    upload = ContentFile(coast.TABLE.encode(), "coast.csv")
    job = gazetteers.request(projects.named("flood"), uploads=[upload])
    making.make(tmp_path / "a.zip")
    dropping.request(projects.named("flood"))
    [(stored, _)] = job.params["files"]
    assert not default_storage.exists(stored)
    with at("laptop"):
        restoring.restore(tmp_path / "a.zip")
        runner.run(job.pk)
        assert projects.named("flood").places.filter(name="Tarvolan").exists()


def test_work_goes_on_after_a_restore_and_what_was_replaced_is_kept(
    home, unmigrated, tmp_path, settings
):
    project = projects.named("flood")
    (home / "secret-key").write_text(settings.SECRET_KEY)
    token, browser = accounts.new_api_token(accounts.owner(), "script"), Client()
    browser.force_login(accounts.owner())
    Job.objects.create(kind="train", project_id=project.pk, state="running", attempts=3)
    [last] = story.add(project, "The newest post")
    erasing.request(project, Selection([last.external_id]))
    made = making.make(tmp_path / "a.zip")
    assert (made.posts, made.missing, made.path.stat().st_mode & 0o077) == (22, [], 0)
    before = everything()

    story.add(project, "After the backup")
    add_version(project, b"later weights")
    (home / "secret-key").write_text("another")
    with pytest.raises(Problem, match="Give --replace"):
        restoring.restore(made.path)
    done = restoring.restore(made.path, replace=True)

    assert everything() == before
    assert (home / "secret-key").read_text() == settings.SECRET_KEY
    assert b"later weights" in done.copy.read_bytes()
    assert browser.get("/projects/flood/posts/").status_code == 200
    assert Client().get("/api/projects/", headers={"Authorization": f"Bearer {token}"}).json()
    assert search.PostFilter(text=MARKER).posts(project).count() == 1
    assert Job.objects.get(kind="train").state == "queued"
    assert Delivery.objects.get().state == "failed"
    assert story.add(project, "A new one")[0].wording_id > last.wording_id


def test_it_is_of_one_moment_while_people_work_and_models_come_and_go(
    home, unmigrated, at, tmp_path
):
    project, told, moments = projects.named("flood"), set(), []

    def train():
        [old] = project.versions.all()
        add_version(project, b"newer weights")
        project.versions.filter(pk=old.pk).update(folder="")
        storage.delete(old.files)
        moments.append(everything())

    def annotate():
        with transaction.atomic():
            ingest.store(project, story.records(30, first=100))
            project.versions.filter(live=True).update(folder="")
        storage.delete("models/of1v2")

    def meanwhile(stage, share):
        if stage not in told:
            told.add(stage)
            in_a_thread(annotate if "database" in stage else train)

    making.make(tmp_path / "a.zip", meanwhile)
    assert project.posts.count() == 52
    with at("other"):
        restoring.restore(tmp_path / "a.zip")
        assert [everything()] == moments


def test_files_go_into_a_bucket_and_come_out_again(unmigrated, at, backup, bucket, tmp_path):  # noqa: F811
    with at("server"):
        restoring.restore(backup)
        assert not (tmp_path / "server" / "files").exists()
        assert default_storage.open("models/of1v1/first.safetensors").read() == b"weights"
        made = making.make(tmp_path / "a.zip")
        with archive.opened(backup) as first, archive.opened(made.path) as second:
            assert len(first.manifest["files"]) == 4
            for name in first.manifest["files"]:
                assert first.file(name).read() == second.file(name).read()


def test_a_backup_that_fails_leaves_the_last_one(home, tmp_path):
    (path := tmp_path / "out" / "a.zip").parent.mkdir()
    path.write_bytes(b"the last one")
    with pytest.raises(ZeroDivisionError):
        making.make(path, lambda stage, share: 1 / ("database" not in stage))
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"the last one"]
    with pytest.raises(Problem, match="can't be replaced"):
        making.make(home / "tocsin.sqlite3")


def test_it_is_not_restored_under_a_running_server(home, backup):
    with closing(sqlite3.connect(home / "tocsin.sqlite3")) as server:
        server.execute("SELECT * FROM jobs_job").fetchall()
        with pytest.raises(Problem, match="Stop `tocsin serve`"):
            restoring.restore(backup, replace=True)


def test_an_upgrade_is_backed_up_first_and_that_backup_repairs_a_ruined_database(home):
    call_command("migrate", "sessions", "zero", verbosity=0)
    upgrading.upgrade((told := []).append)
    upgrading.upgrade(told.append)
    [kept], [line] = making.folder().iterdir(), told
    assert str(kept) in line
    assert b"django_session" not in kept.read_bytes()
    before = everything()

    connection.close()
    (home / "tocsin.sqlite3").write_bytes(b"ruined" * 1000)
    assert restoring.restore(kept, replace=True).copy.read_bytes() == b"ruined" * 1000
    assert not schema.pending(schema.applied())
    assert everything() == before


def test_a_database_from_a_newer_release_is_left_alone(home):
    MigrationRecorder(connection).record_applied("annotation", "0099_future")
    with pytest.raises(Problem, match=r"newer release of Tocsin .*0099_future"):
        upgrading.upgrade(print)


@pytest.mark.parametrize("path", RELEASES, ids=lambda path: path.stem)
def test_each_release_s_backup_opens(path, at):
    with at("new"):
        restoring.restore(path)
        project, browser = projects.named("demo"), Client()
        assert project.posts.count() == project.tally.posts > 600
        assert default_storage.exists(project.imports.exclude(file="").get().file.name)
        browser.force_login(accounts.owner())
        for page in (
            "",
            "posts/?text=bridge",
            "sources/",
            f"briefings/{project.briefings.get(name='Morning').pk}/",
        ):
            assert browser.get(f"/projects/demo/{page}").status_code == 200
