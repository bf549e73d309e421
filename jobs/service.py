"""Asking for work, following it and calling it off."""

import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from jobs.models import Job, Worker, last_sign_of_life

log = logging.getLogger(__name__)
_sender = ThreadPoolExecutor(max_workers=1, thread_name_prefix="send-jobs")


def request(kind: str, project_id: int, key: str = "", **params: Any) -> Job:
    """Queue a job. If the same work already waits, that job takes these parameters instead."""
    job, created = Job.objects.get_or_create(
        kind=kind, project_id=project_id, key=key, state="queued", defaults={"params": params}
    )
    if created:
        transaction.on_commit(lambda: send(job))
    elif job.params != params:
        if not Job.objects.filter(pk=job.pk, state="queued").update(params=params):
            return request(kind, project_id, key, **params)  # a worker took it meanwhile
        job.params = params
    return job


def announce(event: str, project_id: int) -> None:
    """Queue the jobs that follow from an event in `settings.JOB_EVENTS`."""
    for kind in settings.JOB_EVENTS[event]:
        request(kind, project_id)


def cancel(job: Job) -> None:
    """A waiting job ends at once, a running one at its next report."""
    row = Job.objects.filter(pk=job.pk)
    row.filter(state="queued").update(state="cancelled", finished_at=timezone.now())
    row.filter(state="running").update(cancelling=True)
    job.refresh_from_db()


def latest(kind: str, project_id: int) -> Job | None:
    """The job of this kind that a person would ask about: the running one, or else the newest."""
    of_kind = Job.objects.filter(kind=kind, project_id=project_id)
    return of_kind.filter(state="running").first() or of_kind.order_by("-pk").first()


def queues() -> list[str]:
    return sorted({queue for queue, _ in settings.JOBS.values()})


def unserved_queues() -> list[str]:
    """The queues that no living worker reads."""
    return sorted(set(queues()) - set(_living().values_list("queue", flat=True)))


def workers_for(kind: str) -> int:
    """How many living workers could take a job of this kind."""
    return _living().filter(queue=settings.JOBS[kind][0]).count()


def send(job: Job) -> None:
    """Nudge a worker, from a thread: a person never waits on the broker.

    Workers look for waiting jobs on their own too, so an unsent message only costs seconds.
    """
    queue, _ = settings.JOBS[job.kind]
    if queue not in unserved_queues():
        _sender.submit(_publish, job.pk, queue)


def _living() -> QuerySet[Worker]:
    return Worker.objects.filter(heartbeat_at__gte=last_sign_of_life())


def _publish(job_id: int, queue: str) -> None:
    from jobs.worker import run_job  # Celery is slow to import, and most commands never need it

    try:
        run_job.apply_async([job_id], queue=queue, retry=False)
    except Exception as error:
        log.warning("The broker did not take job %s, which will be sent again: %s", job_id, error)
