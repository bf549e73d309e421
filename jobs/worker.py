"""The Celery side of jobs: one task that runs any of them, and a worker's upkeep."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress

from celery import Celery
from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone
from django.utils.module_loading import import_string
from kombu.transport.sqlalchemy import Transport

from jobs import runner, service
from jobs.models import HEARTBEAT, Job

# Not a transport option, as this transport hands those on to SQLAlchemy, which refuses it.
Transport.polling_interval = 0.1

app = Celery("tocsin", broker=settings.BROKER_URL, fixups=[])
app.conf.update(
    accept_content=["json"],
    task_ignore_result=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
    worker_redirect_stdouts=False,
)


@app.task(name="jobs.run")
def run_job(job_id: int) -> None:
    close_old_connections()
    runner.run(job_id)


def work(queues: Sequence[str]) -> None:
    """Serve these queues until stopped. No pool forks, as that is unsafe beside torch."""
    upkeep(queues)
    with runner.repeating(lambda: upkeep(queues)):
        app.WorkController(
            queues=list(queues),
            pool="threads" if _threads(queues) > 1 else "solo",
            concurrency=_threads(queues),
            use_eventloop=False,  # which can stay deaf for good after Redis restarts during a job
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()


def upkeep(queues: Sequence[str]) -> None:
    """Show that this worker lives, and make up for dead workers and lost messages."""
    now, process = timezone.now(), runner.process_name()
    for queue in queues:
        runner.show_life(queue)
    runner.recover()
    for request_due_jobs in settings.JOB_SCHEDULES:
        import_string(request_due_jobs)()
    kinds = [kind for kind, (queue, _) in settings.JOBS.items() if queue in queues]
    ours = Job.objects.filter(kind__in=kinds)
    # A worker that is full leaves this to idle ones, or messages would only pile up.
    if ours.filter(state="running", process=process).count() < _threads(queues):
        for job in ours.filter(state="queued", created_at__lt=now - HEARTBEAT / 3).order_by("pk"):
            service.send(job)
    _drop_delivered_messages()


def _threads(queues: Sequence[str]) -> int:
    return min(settings.JOB_THREADS.get(queue, 1) for queue in queues)


def _drop_delivered_messages() -> None:
    """kombu's SQLAlchemy transport only hides a delivered message, so its table would grow."""
    path = settings.BROKER_URL.removeprefix("sqla+sqlite:///")
    if path != settings.BROKER_URL:
        # The table is missing until the first message, and a busy file can wait for the next turn.
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(path)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
