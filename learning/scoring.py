"""The `score` job: gives every wording a prediction by the live model, and a vector.

It works for a few seconds and then queues itself again, so that an import or another project
never waits for a million posts. With several workers it runs in a lane for each, told apart by the
job's key, and `learning.sweeps` deals the wordings out among them.
"""

import time
from itertools import count

from annotation import bulk
from annotation.models import Project, Wording
from jobs import service as jobs
from jobs.models import Job
from jobs.runner import Report
from learning import predictions, serving, sweeps, vectors
from learning.models import Prediction, Sweep

SECONDS_PER_TURN = 8
FIRST_LANE = ""  # the one that events ask for


def run(job: Job, report: Report) -> dict[str, int]:
    started, done = time.monotonic(), {sweeps.PREDICTIONS: 0, sweeps.VECTORS: 0}
    for step in count():
        spent = time.monotonic() - started
        if step and spent > SECONDS_PER_TURN:
            jobs.request("score", job.project_id, job.key)
            break
        if not (batch := sweeps.take(job.project_id, job.key)):
            if not step and job.key == FIRST_LANE:
                _look_for_lost_predictions(job.project_id)
            break
        if job.key == FIRST_LANE and len(batch.ids) == sweeps.BATCH:
            _call_other_workers(job.project_id)
        report(_stage(batch), spent / SECONDS_PER_TURN if step else 0)
        _do(batch)
        done[batch.work] += len(batch.ids)
    if any(done.values()):
        jobs.request("refit", job.project_id)
    return done


def backlog(project: Project) -> int:
    """How many wordings the live model has yet to read."""
    if not (served := serving.answering(project)):
        return 0
    return project.tally.wordings - Prediction.objects.filter(version=served.version).count()


def _stage(batch: sweeps.Batch) -> str:
    if batch.work == sweeps.PREDICTIONS and batch.goal.served:
        return f"Reading posts with {batch.goal.served.version}"
    return "Indexing posts"


def _do(batch: sweeps.Batch) -> None:
    goal, wordings = batch.goal, list(Wording.objects.filter(pk__in=bulk.among(batch.ids)))
    if wordings and batch.work == sweeps.VECTORS:
        vectors.compute(goal.project, goal.encoder, {each.tokens: each.pk for each in wordings})
    elif wordings and goal.served:
        predictions.store(goal.served, wordings)


def _call_other_workers(project_id: int) -> None:
    active = Job.objects.filter(kind="score", project_id=project_id, state__in=Job.ACTIVE)
    lanes = {str(number) for number in range(1, jobs.workers_for("score"))}
    for lane in sorted(lanes.difference(active.values_list("key", flat=True))):
        jobs.request("score", project_id, lane)


def _look_for_lost_predictions(project_id: int) -> None:
    """Asked to score though the sweep is over: someone may be waiting for what it has passed."""
    over = Sweep.objects.filter(pk=project_id, held={}).exists()
    if over and backlog(Project.objects.get(pk=project_id)) > 0:
        predictions.check_all(project_id)
