"""The `poll` job: one turn of one source. Workers ask for it whenever a source falls due."""

import logging
import random
from contextlib import closing
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from jobs import runner
from jobs import service as jobs
from jobs.models import Job
from jobs.problem import Problem
from monitoring.models.sources import Source
from monitoring.sources import intake
from monitoring.sources.kinds import KINDS
from monitoring.sources.refusals import Wait

log = logging.getLogger(__name__)

FIRST_BACK_OFF, LONGEST_BACK_OFF = 5, 300  # seconds


def request(source: Source) -> None:
    jobs.request("poll", source.project_id, key=str(source.pk))


def request_due() -> None:
    """Runs at every worker's heartbeat."""
    under_way = Job.objects.filter(kind="poll", state__in=Job.ACTIVE).values_list("key", flat=True)
    for source in _due().exclude(pk__in=[int(key) for key in under_way]).only("project"):
        request(source)


def run(job: Job, report: runner.Report) -> None:
    """A source's failures are its own news, so the job ends well all the same."""
    source = _due().filter(pk=int(job.key)).first()
    if source is None:
        return
    try:
        with closing(KINDS[source.kind].read(source)) as hauls:
            for haul in hauls:
                source.project.refresh_from_db()  # a turn may outlast a change of settings
                intake.take(source, haul)
                report("Reading", 0)
    except (intake.Overtaken, runner.Cancelled):
        return
    except Problem as problem:
        _back_off(source, str(problem), problem.seconds if isinstance(problem, Wait) else 0)
    except Exception as error:
        log.exception("The source %s failed", source.pk)
        _back_off(source, runner.unexpected(error))
    if _due().filter(pk=source.pk).exists():
        request(source)


def _due() -> QuerySet[Source]:
    return Source.objects.filter(paused=False, due_at__lte=timezone.now())


def _back_off(source: Source, error: str, asked: float = 0) -> None:
    """Twice as long each time, and unevenly, so that its clients don't all return at once."""
    ours = min(FIRST_BACK_OFF * 2 ** min(source.failures, 10), LONGEST_BACK_OFF)
    seconds = max(ours * random.uniform(0.8, 1), min(asked, intake.LONGEST_WAIT))
    Source.objects.filter(pk=source.pk, step=source.step).update(
        failures=source.failures + 1,
        error=intake.shown(error, source.token),
        due_at=timezone.now() + timedelta(seconds=seconds),
    )
