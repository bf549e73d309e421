"""Deleting for good: nothing of a post is left in the data folder, and it does not come back."""

from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation import accounts, ingest, projects, search, tombstones
from annotation.models import Post
from annotation.records import Record
from jobs import runner, storage
from jobs.models import Job
from keeping import dropping, erasing, purging, scrubbing
from keeping.selecting import Selection
from monitoring.sources import batches, turns
from monitoring.tracking import service as tracking
from tests import story
from tests.keeping.furnishing import AUTHOR, ID, MARKER, TEXT, furnish
from tocsin.commands import delete

# The search index stores only what a word does not share with the one before it.
TRACE = b"xjkvw"


def holding(home):
    files = (each for each in home.rglob("*") if each.is_file())
    return {str(each.relative_to(home)) for each in files if TRACE in each.read_bytes()}


def work(*kinds):
    while job := Job.objects.filter(state="queued", kind__in=kinds or ["erase", "purge"]).first():
        runner.run(job.pk)
        job.refresh_from_db()
        assert job.state == "done", job.error


def tocsin_delete(*arguments):
    return CliRunner().invoke(delete.command, ["flood", *arguments])


@pytest.fixture
def flood(home, monkeypatch):
    monkeypatch.setattr(scrubbing, "PAUSE", 0)
    assert {each.partition("/")[2][:7] for each in holding(home)} == {"", "uploads", "replays"}
    return projects.named("flood")


@pytest.mark.parametrize("compacted", [True, False], ids=["small database", "large database"])
@pytest.mark.parametrize("selection", [Selection([ID]), Selection(author=f"@{AUTHOR.upper()}")])
def test_nothing_of_a_deleted_post_is_left(flood, home, selection, compacted, monkeypatch):
    monkeypatch.setattr(scrubbing, "COMPACTED_AT_ONCE", compacted << 30)
    assert erasing.request(flood, selection) == (1, None)
    work()
    assert holding(home) == set()
    assert search.PostFilter(text="ward").posts(flood).count() == flood.posts.count() == 21
    assert tracking.current(flood).seeds == 6


def test_a_large_database_is_rewritten_once_nobody_is_labelling(flood, monkeypatch):
    def an_hour_later():
        Job.objects.update(created_at=timezone.now() - timedelta(minutes=61))
        purging.request_due()
        with CaptureQueriesContext(connection) as queries:
            work()
        return any(each["sql"] == "VACUUM" for each in queries)

    monkeypatch.setattr(scrubbing, "COMPACTED_AT_ONCE", 0)
    erasing.request(flood, Selection([ID]))
    assert not an_hour_later()
    flood.annotations.update(created_at=timezone.now() - timedelta(minutes=16))
    assert (an_hour_later(), an_hour_later()) == (True, False)


def test_a_replay_goes_on_without_it(flood, home):
    erasing.request(flood, Selection([ID]))
    work()
    tracking.stop(flood)
    replay = flood.sources.get()
    replay.cursor |= {"place": 0, "played": 1e9}
    replay.due_at = timezone.now()
    replay.save()
    turns.request(replay)
    work("poll")
    assert (flood.sources.get().state, flood.posts.last().text) == ("finished", "Still to come")


def test_nothing_of_a_deleted_project_is_left_and_another_keeps_all(flood, home, monkeypatch):
    monkeypatch.setattr(dropping, "BATCH", 5)
    tables = [each for each in apps.get_models() if each is not Job]
    before = [each.objects.count() for each in tables]
    other = furnish("Storm")
    browser = Client()
    browser.force_login(accounts.owner())
    assert browser.delete("/api/projects/storm/?confirm=flood").status_code == 400
    assert browser.delete("/api/projects/storm/?confirm=storm").status_code == 202
    assert (browser.get("/projects/storm/").status_code, projects.find("storm")) == (404, None)
    browser.logout()
    Job.objects.filter(kind="purge").delete()  # however it is lost, it is asked for again
    purging.request_due()
    work()
    assert [each.objects.count() for each in tables] == before
    assert not Job.objects.filter(project_id=other.pk).exclude(kind="purge").exists()
    assert list(storage.walk("models")) == ["models/of1v1/first.safetensors"]
    assert search.PostFilter(text=MARKER).posts(flood).count() == 1

    assert tocsin_delete("--project", "--yes").output.endswith("Flood is deleted.\n")
    assert holding(home) == set()
    assert not [each for each in (home / "files").rglob("*") if each.is_file()]


def test_retention_counts_from_arrival_and_takes_everything_that_old(flood, home):
    projects.change(flood, retention_days=30)
    purging.request_due()
    work()
    assert flood.posts.count() == 22  # though they were written long ago

    long_ago = timezone.now() - timedelta(days=31)
    old = flood.posts.filter(pk__lte=flood.posts.get(external_id=ID).pk)
    old.update(arrived_at=long_ago)
    flood.imports.update(created_at=long_ago)
    purging.request_due()
    assert not Job.objects.filter(kind="purge", state="queued").exists()  # for an hour
    Job.objects.update(created_at=long_ago, finished_at=long_ago)
    purging.request_due()
    work()
    assert (flood.posts.count(), flood.labels.count(), holding(home)) == (9, 0, set())


def test_many_posts_go_by_a_job_that_holds_none_of_the_words_asked_for(flood, home, monkeypatch):
    monkeypatch.setattr(erasing, "BATCH", 2)
    story.add(flood, *(f"{MARKER} number {each}" for each in range(4)))
    count, job = erasing.request(flood, Selection(matching=search.PostFilter(text=MARKER)))
    assert (count, MARKER in str(job.params)) == (5, False)
    work()
    assert (flood.posts.count(), holding(home)) == (21, set())


def test_a_tracker_forgets_what_an_author_deletes_and_stops_when_nothing_is_left(flood):
    batches.receive(flood, [], [ID])
    assert tracking.current(flood).seeds == 6
    erasing.request(flood, Selection(matching=search.PostFilter()))
    assert tracking.current(flood) is None


def test_every_foreign_key_leads_an_index_or_each_deleted_row_would_scan_a_table(db):
    with connection.cursor() as cursor:
        for table in apps.get_models():
            built = connection.introspection.get_constraints(cursor, table._meta.db_table).values()
            indexes = [e for e in built if e["index"] or e["unique"] or e["primary_key"]]
            keys = {field.column for field in table._meta.concrete_fields if field.is_relation}
            assert keys <= {each["columns"][0] for each in indexes if each["columns"]}, table


def test_the_command_asks_first_and_takes_nothing_by_mistake(flood):
    for arguments, cause in [
        ([], "Say what to delete"),
        (["--text", " ", "--yes"], "would match every post"),
        (["--author", "", "--yes"], "No post of Flood matches"),
        (["--post", "p1", "--post", "p99", "--yes"], "has no post “p99”"),
        (["--until", "2026-03-01"], "Give --yes to confirm"),
    ]:
        assert cause in str(tocsin_delete(*arguments).exception)
    assert flood.posts.count() == 22
    assert tocsin_delete("--label", "needs", "--yes").output.endswith("Posts deleted: 4.\n")


def test_a_deleted_post_stays_out_until_a_manager_lets_it_back(project, manager, api):
    ingest.store(project, [Record(ID, TEXT), Record("1", "Row one"), Record("2", "Row two")])
    ingest.store(project, [Record("2", "The same row of another sheet")])
    erasing.request(project, Selection(list(project.posts.values_list("external_id", flat=True))))
    sent = [
        {"id": ID, "text": "Edited since"},
        {"id": "1", "text": "Row one"},
        {"id": "2", "text": "The same row of another sheet"},
    ]
    told = batches.receive(project, sent, [])
    assert (told["added"], told["notes"][0]["count"]) == (0, 3)
    report = ingest.store(project, [Record(ID, TEXT), Record("1", "Row one of a new sheet")])
    assert (report.added, report.notes[tombstones.LEFT_OUT].count) == (1, 1)

    assert api(manager).delete("/api/projects/flood/tombstones/").status_code == 204
    assert batches.receive(project, sent[:1], [])["added"] == 1
    batches.receive(project, [], [ID])  # its author deletes it
    assert batches.receive(project, sent[:1], [])["added"] == 0


def test_the_api_counts_first_and_refuses_what_might_delete_too_much(project, manager, first, api):
    ingest.store(project, story.records(6))
    text = project.posts.get(external_id="p0").text
    others = [Record("r", f"RT @ann: {text}"), Record("q", "Quoted", repost_of_author="Ann")]
    ingest.store(
        project, [*others, Record("a", "https://a.example"), Record("b", "https://b.example")]
    )

    def send(who=manager, **fields):
        return api(who).post("/api/projects/flood/deletions/", fields)

    assert send(first, posts=["p0"]).status_code == 403
    for mistake in ({}, {"filter": {}}, {"filter": {"text": "ward", "lable": "needs"}}):
        assert send(**mistake).status_code == 400
    assert send(posts=["p0"], dryrun=True).status_code == 400
    counted = {"posts": 2, "annotations": 1, "reposts": 1, "rejected": 0, "job": None}
    assert send(posts=["p0", "a"], dry_run=True).json() == counted
    assert Post.objects.count() == 10
    assert send(posts=["p0", "a"], reposts=True).json()["posts"] == 3
    assert send(author="ann").json()["posts"] == 1
    assert send(filter={"label": "needs"}).json()["posts"] == 2
    assert set(project.posts.values_list("external_id", flat=True)) == {"p2", "p3", "p5", "b"}
