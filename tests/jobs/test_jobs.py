import os
from datetime import timedelta

import pytest
from django.db import IntegrityError
from django.db.models import F
from django.utils import timezone

from jobs import runner, service, worker
from jobs.models import Job
from jobs.problem import Problem

HOUR = timedelta(hours=1)


@pytest.fixture
def handle(db, settings, monkeypatch):
    """`handle(function)` makes it the handler of jobs of the kind "chore"."""
    settings.JOBS = {"chore": ("bulk", "unused")}
    return lambda function: monkeypatch.setattr(runner, "import_string", lambda path: function)


def ran(job):
    runner.run(job.pk)
    job.refresh_from_db()
    return job


def orphan(**fields):
    fields = {"attempts": 1, "heartbeat_at": timezone.now() - HOUR, **fields}
    return Job.objects.create(kind="chore", project_id=1, state="running", **fields)


def test_requests_coalesce_into_one_job_with_the_latest_parameters(handle):
    service.request("chore", 1, size=1)
    service.request("chore", 1, size=2)
    service.request("chore", 2, size=3)
    assert sorted(job.params["size"] for job in Job.objects.all()) == [2, 3]


def test_a_repeated_message_runs_a_job_once(handle):
    calls = []
    handle(lambda job, report: calls.append(job.pk) or {"answer": 42})
    job = ran(ran(service.request("chore", 1)))
    assert (calls, job.state, job.result) == ([job.pk], "done", {"answer": 42})


def test_a_job_waits_while_the_same_work_runs(handle):
    states = []
    handle(lambda job, report: states.append(ran(service.request("chore", 1)).state))
    ran(service.request("chore", 1))
    assert states == ["queued"]


def test_a_problem_fails_the_job_with_its_message(handle):
    def refuse(job, report):
        raise Problem("Label some posts first.")

    handle(refuse)
    job = ran(service.request("chore", 1))
    assert (job.state, job.error) == ("failed", "Label some posts first.")


def test_a_bug_fails_the_job_in_one_line_and_is_logged(handle, caplog):
    handle(lambda job, report: 1 / 0)
    job = ran(service.request("chore", 1))
    assert job.error == "Something unexpected went wrong (ZeroDivisionError: division by zero)."
    assert "Traceback" in caplog.text


def test_a_running_job_stops_at_its_next_report_once_cancelled(handle):
    reached = []

    def chore(job, report):
        report("First", 0.1)
        service.cancel(job)
        report("Second", 0.2)
        reached.append("the end")

    handle(chore)
    assert (ran(service.request("chore", 1)).state, reached) == ("cancelled", [])


def test_a_cancelled_job_never_starts(handle):
    handle(lambda job, report: pytest.fail("It ran."))
    job = service.request("chore", 1)
    service.cancel(job)
    assert ran(job).state == "cancelled"


def test_time_left_follows_from_the_pace_so_far():
    job = Job(state="running", progress=0.25, started_at=timezone.now() - timedelta(seconds=30))
    assert job.seconds_left == 90


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({}, "queued"),
        ({"heartbeat_at": timezone.now() + HOUR}, "running"),
        ({"attempts": runner.MOST_ATTEMPTS}, "failed"),
        ({"cancelling": True}, "cancelled"),
    ],
)
def test_a_job_whose_process_died_is_not_left_running(handle, fields, state):
    orphan(**fields)
    runner.recover()
    assert Job.objects.get().state == state


def test_a_supervisor_recovers_the_job_of_a_process_that_it_saw_end(handle):
    def chore(job, report):
        runner.recover(os.getpid())
        report("Still going", 0.5)

    handle(chore)
    # The process that was taken for dead neither goes on nor marks the job as ended.
    assert ran(service.request("chore", 1)).state == "queued"


def test_stopping_the_server_is_neither_held_against_a_job_nor_logged(handle, caplog):
    job = service.request("chore", 1)
    for _ in range(runner.MOST_ATTEMPTS + 1):
        Job.objects.update(
            state="running", attempts=F("attempts") + 1, process=runner.process_name(7)
        )
        runner.recover(7, on_purpose=True)
    job.refresh_from_db()
    assert (job.state, job.attempts, caplog.text) == ("queued", 0, "")


def test_a_worker_sends_again_the_job_whose_message_was_lost(handle, monkeypatch, settings):
    settings.JOB_SCHEDULES = []
    sent = []
    monkeypatch.setattr(service, "send", sent.append)
    lost = Job.objects.create(kind="chore", project_id=1, created_at=timezone.now() - HOUR)
    assert service.unserved_queues() == ["bulk"]
    worker.upkeep(["bulk"])
    assert (sent, service.unserved_queues()) == ([lost], [])


def test_a_command_takes_over_from_a_dead_process_and_reports_failure(handle):
    def refuse(job, report):
        raise Problem("No.")

    handle(refuse)
    orphan(attempts=runner.MOST_ATTEMPTS)
    with pytest.raises(Problem, match=r"^No\.$"):
        runner.run_here("chore", 1, runner.silent)


def test_finished_jobs_do_not_pile_up(handle):
    handle(lambda job, report: None)
    for _ in range(3):
        last = ran(service.request("chore", 1))
    assert list(Job.objects.all()) == [last]


def test_a_job_whose_rows_were_deleted_under_it_runs_again_but_not_for_ever(handle):
    def write_of_a_deleted_post(job, report):
        raise IntegrityError("FOREIGN KEY constraint failed")

    handle(write_of_a_deleted_post)
    job = service.request("chore", 1)
    assert [ran(job).state for _ in range(3)] == ["queued", "queued", "failed"]


@pytest.mark.parametrize(("threads", "busy_pid", "sent"), [(1, None, 0), (2, None, 1), (1, 1, 1)])
def test_a_lost_message_is_sent_again_by_a_worker_with_a_free_thread(
    handle, settings, monkeypatch, threads, busy_pid, sent
):
    settings.JOB_THREADS, messages = {"bulk": threads}, []
    monkeypatch.setattr(service, "send", messages.append)
    orphan(heartbeat_at=timezone.now(), process=runner.process_name(busy_pid))
    Job.objects.create(kind="chore", project_id=2, created_at=timezone.now() - HOUR)
    worker.upkeep(["bulk"])
    assert len(messages) == sent
