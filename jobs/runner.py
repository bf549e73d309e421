"""Runs a job exactly once at a time, in a worker or in the command that asked for it.

A handler is `handler(job, report) -> dict | None`. It may be run again after a crash, so it must
be idempotent. `report(stage, share)` publishes its progress, and raises if it should stop.
"""

import logging
import os
import random
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from jobs import service, troubles
from jobs.models import HEARTBEAT, Job, Worker, last_sign_of_life
from jobs.problem import Problem

log = logging.getLogger(__name__)

Report = Callable[[str, float], None]
MOST_ATTEMPTS = 3
SECONDS_BETWEEN_REPORTS = 0.5


class Cancelled(Exception):
    pass


def silent(stage: str, share: float) -> None:
    """The report of work that nobody watches."""


def run(job_id: int, echo: Report = silent) -> None:
    """Run a waiting job. A repeated message, or one for a job that must wait, does nothing."""
    same_work = {name: OuterRef(name) for name in ("kind", "project_id", "key")}
    # The constraint would stop it too, but PostgreSQL logs each breach as an error.
    behind = Exists(Job.objects.filter(state="running", **same_work))
    waiting = Job.objects.filter(~behind, pk=job_id, state="queued")
    if _change_state(waiting, attempts=F("attempts") + 1, **_starting()):
        _execute(Job.objects.get(pk=job_id), echo)


def run_here(kind: str, project_id: int, echo: Report, **params: Any) -> Job:
    """Do a job in this process, after any of its kind that is under way, and wait for its end."""
    while True:
        try:
            with transaction.atomic():
                job = Job.objects.create(
                    kind=kind,
                    project_id=project_id,
                    params=params,
                    attempts=MOST_ATTEMPTS,  # if this process is killed, nobody waits for a retry
                    **_starting(),
                )
            break
        except IntegrityError:
            echo(f"Waiting for the {kind} job that is under way", 0)
            time.sleep(1)
            recover()
    _execute(job, echo)
    job.refresh_from_db()
    if job.state != "done":
        raise Problem(job.error or f"The {kind} job was cancelled.")
    return job


def show_life(queue: str, pid: int | None = None) -> None:
    """The heartbeat of a worker on this machine, or else of this one."""
    beat = {"heartbeat_at": timezone.now()}
    Worker.objects.update_or_create(beat, queue=queue, process=process_name(pid))


def recover(dead_pid: int | None = None, on_purpose: bool = False) -> None:
    """Queue again the jobs whose process died, unless they keep killing it.

    A supervisor that saw a process end names it, which spares the wait for its heartbeat to age.
    If it ended the process `on_purpose`, the attempt is not held against the job.
    """
    silent_for_long = Q(heartbeat_at__lt=last_sign_of_life())
    gone = Q(process=process_name(dead_pid)) if dead_pid else silent_for_long
    if (departed := Worker.objects.filter(gone)).exists():
        departed.delete()
    dead = Job.objects.filter(gone, state="running")
    if on_purpose:
        dead.update(attempts=F("attempts") - 1)
    for job in dead:
        if job.process and not on_purpose:  # a restored job has had none here
            _log(logging.WARNING, job, f"lost its process, {job.process}")
        row = dead.filter(pk=job.pk, attempts=job.attempts)
        if job.attempts >= MOST_ATTEMPTS:
            cause = "The process that ran this job stopped. If it ran out of memory, free some."
            row.update(state="failed", error=cause, finished_at=timezone.now())
        elif job.cancelling or not _change_state(row, state="queued", progress=0, stage=""):
            row.update(state="cancelled", finished_at=timezone.now())


def unexpected(error: Exception) -> str:
    """What a person is told of a bug, or of a full disk."""
    if troubles.disk_is_full(error):
        return troubles.FULL
    cause = f"{type(error).__name__}: {error}".splitlines()[0]
    return f"Something unexpected went wrong ({cause})."


@contextmanager
def repeating(action: Callable[[], object], every: timedelta = HEARTBEAT) -> Iterator[None]:
    """Call `action` from a thread again and again, for as long as the block runs."""
    stop = threading.Event()

    def repeat() -> None:
        # Workers that started together would otherwise race for the same work at every beat.
        while not stop.wait(every.total_seconds() * random.uniform(0.7, 1)):
            try:
                action()
            except Exception as error:  # such as a database that is restarting
                log.warning("A heartbeat failed: %s", error)
                connection.close()
        connection.close()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def process_name(pid: int | None = None) -> str:
    """Of a process on this machine, or else of this one."""
    return f"{socket.gethostname()}:{pid or os.getpid()}"


def _log(level: int, job: Job, what: str) -> None:
    seconds = (timezone.now() - (job.started_at or job.created_at)).total_seconds()
    line = "The %s of project %s, attempt %s, after %.1f s: %s"
    log.log(
        level,
        line,
        job,
        job.project_id,
        job.attempts,
        seconds,
        what,
        exc_info=level == logging.ERROR,
    )


def _starting() -> dict[str, Any]:
    now, process = timezone.now(), process_name()
    return {"state": "running", "started_at": now, "heartbeat_at": now, "process": process}


def _change_state(rows: QuerySet[Job], **values: Any) -> bool:
    """False if the row has moved on, or if another job for the same work is in that state."""
    try:
        with transaction.atomic():
            return bool(rows.update(**values))
    except IntegrityError:
        return False


def _execute(job: Job, echo: Report) -> None:
    # `attempts` fences off a process that was taken for dead: its writes match no row.
    mine = Job.objects.filter(pk=job.pk, state="running", attempts=job.attempts)
    last_stage, last_time = "", 0.0

    def report(stage: str, share: float) -> None:
        nonlocal last_stage, last_time
        echo(stage, share)
        if stage != last_stage or time.monotonic() - last_time > SECONDS_BETWEEN_REPORTS:
            last_stage, last_time = stage, time.monotonic()
            if not mine.filter(cancelling=False).update(stage=stage[:200], progress=share):
                raise Cancelled

    outcome: dict[str, Any] = {"state": "cancelled"}  # which also stands after Ctrl-C
    try:
        with repeating(lambda: mine.update(heartbeat_at=timezone.now())):
            result = import_string(settings.JOBS[job.kind][1])(job, report)
        outcome = {"state": "done", "progress": 1, "result": result or {}}
        # A source takes a turn every few seconds.
        _log(logging.DEBUG if job.kind == "poll" else logging.INFO, job, "done")
    except Cancelled:
        _log(logging.INFO, job, "cancelled")
    except Problem as problem:
        _log(logging.WARNING, job, f"failed. {problem}")
        outcome = {"state": "failed", "error": str(problem)}
    except Exception as error:
        # Posts are deleted at any moment, also between a job's read and its write.
        if isinstance(error, IntegrityError) and job.attempts < MOST_ATTEMPTS:
            _log(logging.INFO, job, "queued again, as its rows changed under it")
            _change_state(mine.filter(cancelling=False), state="queued", progress=0, stage="")
        else:
            _log(logging.ERROR, job, "failed")
            outcome = {"state": "failed", "error": unexpected(error)}
    finally:
        mine.update(finished_at=timezone.now(), **outcome)
        same_work = Job.objects.filter(kind=job.kind, project_id=job.project_id, key=job.key)
        same_work.filter(pk__lt=job.pk).exclude(state__in=Job.ACTIVE).delete()
        for waiting in same_work.filter(state="queued"):
            service.send(waiting)  # its own message may have come while this one ran
