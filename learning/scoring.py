"""The `score` job: gives every wording a prediction by the live model, and a vector.

It works for a few seconds and then queues itself again, so that an import or another project
never waits for a million posts.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial

from django.db.models import QuerySet

from annotation.models import Project, Wording
from jobs import service as jobs
from jobs.models import Job
from jobs.runner import Report
from learning import predictions, serving, vectors

SECONDS_PER_TURN = 8
FETCHED_PER_TURN = 8192
BATCH = 512

Step = tuple[str, QuerySet[Wording], Callable[[Sequence[Wording]], object]]


def run(job: Job, report: Report) -> None:
    project = Project.objects.get(pk=job.project_id)
    deadline = time.monotonic() + SECONDS_PER_TURN
    for stage, pending, work in _steps(project):
        wordings = list(pending[:FETCHED_PER_TURN])
        for start in range(0, len(wordings), BATCH):
            report(stage, start / len(wordings))
            work(wordings[start : start + BATCH])
            if time.monotonic() > deadline or start + BATCH >= FETCHED_PER_TURN:
                jobs.request("score", project.pk)
                jobs.request("refit", project.pk)
                return
        if wordings:
            jobs.request("refit", project.pk)


def backlog(project: Project) -> int:
    """How many wordings the live model has yet to read."""
    version = serving.live_version(project)
    if version is None:
        return 0
    return project.tally.wordings - project.predictions.filter(version=version).count()


def _steps(project: Project) -> list[Step]:
    steps: list[Step] = []
    if version := serving.live_version(project):
        served = serving.Served.of(version, gpu=True)
        stale = predictions.stale(served, project.wordings.all())
        stage, store = f"Reading posts with {version}", partial(predictions.store, served)
        queued = stale.filter(pk__in=project.queue.values("wording"))
        labelled = stale.filter(pk__in=project.labels.values("pk"))
        steps += [(stage, each, store) for each in (queued, labelled, stale.order_by("-pk"))]

    def embed(wordings: Sequence[Wording]) -> None:
        texts: dict = {each.tokens: each.pk for each in wordings}
        vectors.compute(project, vectors.encoder_name(project), texts)

    # In random order, so that the part done at any moment is a fair sample to pick from.
    return [*steps, ("Indexing posts", vectors.missing(project).order_by("digest"), embed)]
