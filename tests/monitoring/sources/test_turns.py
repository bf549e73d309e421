"""What holds for every kind of source: whole hauls, one reader at a time, and backing off."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation import saving
from annotation.records import Record
from jobs.models import Job
from jobs.problem import Problem
from monitoring.models.sources import Source
from monitoring.sources import intake, service, turns
from monitoring.sources.haul import Haul
from monitoring.sources.kinds import KINDS
from monitoring.tracking import service as tracking
from tests import story


@pytest.fixture
def source(project):
    return project.sources.create(kind="feed", name="News", key="k", due_at=timezone.now())


@pytest.fixture
def reads(monkeypatch):
    """`reads(generator_function)` makes it the way in which feeds are read."""
    return lambda read: monkeypatch.setitem(KINDS, "feed", KINDS["feed"]._replace(read=read))


def haul(number):
    return Haul({"at": number}, 60, [Record(f"p{number}", f"Post {number}")])


def test_posts_and_their_cursor_are_stored_together_or_not_at_all(source, texts, monkeypatch):
    intake.take(source, haul(1))
    monkeypatch.setattr(intake.jobs, "announce", lambda *_: 1 / 0)  # the transaction's last step
    with pytest.raises(ZeroDivisionError):
        intake.take(source, haul(2))
    source.refresh_from_db()
    assert (texts(), source.cursor, source.added) == (["Post 1"], {"at": 1}, 1)


def test_a_worker_that_was_taken_for_dead_stores_nothing(source, texts):
    stale = Source.objects.get()
    intake.take(source, haul(1))
    with pytest.raises(intake.Overtaken):
        intake.take(stale, haul(2))
    assert texts() == ["Post 1"]


@pytest.mark.parametrize("stop", [service.pause, service.remove])
def test_a_turn_under_way_stores_nothing_once_it_is_stopped(source, reads, work, texts, stop):
    def read(source):
        yield haul(1)
        stop(Source.objects.get())
        yield haul(2)

    reads(read)
    turns.request_due()
    turns.run(Job.objects.get(kind="poll"), lambda *_: None)
    assert texts() == ["Post 1"]


def test_only_due_sources_get_a_turn_and_only_one(source):
    service.pause(source)
    turns.request_due()
    assert not Job.objects.filter(kind="poll").exists()
    service.resume(source)
    Job.objects.update(state="running")
    turns.request_due()
    assert Job.objects.filter(kind="poll").count() == 1


def test_failures_wait_ever_longer_until_a_success_clears_them(source, reads, turn):
    def failing(source):
        raise Problem("No answer.")

    reads(failing)
    waits = [turn(source).seconds_to_wait for _ in range(8)]
    assert waits == pytest.approx([5, 10, 20, 40, 80, 160, 300, 300], rel=0.21, abs=3)
    assert (source.state, source.error) == ("failing", "No answer.")
    reads(lambda source: (each for each in [haul(1)]))
    assert (turn(source).state, source.failures) == ("live", 0)


def test_a_bug_is_logged_and_backs_off_too(source, reads, turn, caplog):
    reads(lambda source: 1 / 0)
    assert "Something unexpected went wrong" in turn(source).error
    assert "Traceback" in caplog.text


def test_a_source_that_no_worker_reads_says_so(source):
    source.due_at -= timedelta(minutes=2)
    assert source.state == "late"


def test_a_host_that_the_operator_has_withdrawn_is_no_longer_called(
    project, server, turn, settings
):
    source = service.add(project, "feed", server.url)
    settings.OUTBOUND_HOSTS = []
    assert ("may not reach" in turn(source).error, server.asked) == (True, [])


def test_new_posts_pass_through_tracking_but_an_author_s_edit_always_stands(project, source, texts):
    tracking.start(project, [each.text for each in story.records(50)], use_encoder=False)
    source.sifted = True
    flood, lunch = story.records(1, labelled=False)[0], Record("b", "Soup recipes, ranked")
    counts = intake.take(source, Haul({}, posts=[flood, lunch]))
    assert (texts(), counts.added, counts.set_aside) == ([flood.text], 1, 1)
    intake.take(source, Haul({}, edits=[Record(flood.id, "Never mind")], deletions=["b"]))
    assert (texts(), project.rejected_posts.count()) == (["Never mind"], 0)


def test_work_that_goes_with_a_deleted_post_is_told(project, source, first):
    intake.take(source, haul(1))
    saving.save(first, project.posts.get(), project.active_classes()[:1])
    intake.take(source, Haul({}, deletions=["p1"]))
    source.refresh_from_db()
    assert source.annotations_lost == 1
    assert source.notices[0]["message"].startswith("1 annotation went with")
