"""The `arrivals` job: the live model reads new posts at once.

The `score` job would come to them too, but only after an import or a turn of rescoring, which
share its queue. It is still the one that works off a flood.
"""

from functools import partial

from django.db.models import QuerySet

from annotation.models import Project, Wording
from jobs import service as jobs
from jobs.batches import in_batches
from jobs.models import Job
from jobs.runner import Report
from learning import choices, predictions, serving, vectors

NEWEST = 512  # wordings
BATCH = 64


def run(job: Job, report: Report) -> None:
    project = Project.objects.get(pk=job.project_id)
    # One more than is read, which tells whether older ones are waiting too.
    ids = list(project.wordings.order_by("-pk").values_list("pk", flat=True)[: NEWEST + 1])
    newest = Wording.objects.filter(pk__in=ids[:NEWEST]).order_by("-pk")
    older = Wording.objects.filter(pk__in=ids[NEWEST:])
    unread = older.filter(vector=None).exists()
    try:
        if served := serving.answering(project):
            _predict(served, newest, report)
            unread = unread or predictions.stale(served, older).exists()
            jobs.announce("posts scored", project.pk)
        if texts := {each.tokens: each.pk for each in newest.filter(vector=None)}:
            vectors.compute(project, choices.encoder(project), texts)
    finally:
        # Scoring looks through the whole project, which is too much to ask for every second.
        jobs.announce("posts changed" if unread else "arrivals read", project.pk)


def _predict(served: serving.Served, wordings: QuerySet[Wording], report: Report) -> None:
    pending = list(predictions.stale(served, wordings))
    for some in in_batches(pending, BATCH, partial(report, "Reading new posts")):
        predictions.store(served, some)
