"""The `score` job: gives every wording a prediction by the live model, and a vector.

It works for a few seconds and then queues itself again, so that an import or another project
never waits for a million posts.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from django.db.models import QuerySet

from annotation.models import Project, Wording
from jobs import service as jobs
from jobs.models import Job
from jobs.runner import Report
from learning import predictions, serving, vectors
from learning.models import Prediction

SECONDS_PER_TURN = 8
FETCHED_PER_TURN = 8192
BATCH = 512


@dataclass
class Turn:
    report: Report
    deadline: float
    done: int = 0

    def finish(
        self, stage: str, pending: QuerySet[Wording], work: Callable[[Sequence[Wording]], None]
    ) -> bool:
        """Work through these wordings. False if the turn ends with some of them left."""
        wordings = list(pending[: FETCHED_PER_TURN + 1])
        for start in range(0, len(wordings), BATCH):
            if start == FETCHED_PER_TURN or (self.done and time.monotonic() > self.deadline):
                return False
            self.report(stage, start / len(wordings))
            work(batch := wordings[start : start + BATCH])
            self.done += len(batch)
        return True


def run(job: Job, report: Report) -> None:
    project = Project.objects.get(pk=job.project_id)
    turn = Turn(report, deadline=time.monotonic() + SECONDS_PER_TURN)
    if not (_predict(project, turn) and _embed(project, turn)):
        jobs.request("score", project.pk)
    if turn.done:
        jobs.request("refit", project.pk)


def backlog(project: Project) -> int:
    """How many wordings the live model has yet to read."""
    version = serving.live_version(project)
    if version is None:
        return 0
    return project.tally.wordings - Prediction.objects.filter(version=version).count()


def _predict(project: Project, turn: Turn) -> bool:
    if version := serving.live_version(project):
        served = serving.Served.of(version, gpu=True)
        stale = predictions.stale(served, project.wordings.all())
        queued = stale.filter(pk__in=project.queue.values("wording"))
        labelled = stale.filter(pk__in=project.labels.values("pk"))
        stage, store = f"Reading posts with {version}", partial(predictions.store, served)
        if not all(
            turn.finish(stage, each, store) for each in (queued, labelled, stale.order_by("-pk"))
        ):
            return False
        if turn.done:
            jobs.announce("posts scored", project.pk)
    return True


def _embed(project: Project, turn: Turn) -> bool:
    def store(wordings: Sequence[Wording]) -> None:
        texts: dict = {each.tokens: each.pk for each in wordings}
        vectors.compute(project, vectors.encoder_name(project), texts)

    # In random order, so that the part done at any moment is a fair sample to pick from.
    return turn.finish("Indexing posts", vectors.missing(project).order_by("digest"), store)
