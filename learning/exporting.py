"""Hands an export the live model's predictions."""

from collections.abc import Sequence

from django.db.models import QuerySet

from annotation import classes
from annotation.exports import Predict
from annotation.models import Post, Project, Wording
from annotation.records import Fields
from jobs import service as jobs
from jobs.problem import Problem
from jobs.runner import Report
from learning import predictions, serving
from learning.models import Prediction


def made_here(project: Project, posts: QuerySet[Post], progress: Report) -> Predict:
    """For a command, which can wait for the missing predictions."""
    predictions.ensure(serving.live(project), _wordings(project, posts), progress)
    return _stored(project)


def made_by_workers(project: Project, posts: QuerySet[Post]) -> Predict:
    """For a request, which can't."""
    served = serving.live(project)
    if missing := predictions.stale(served, _wordings(project, posts)).count():
        jobs.request("score", project.pk)
        raise Problem(
            f"{served.version} has {missing:,} of these posts still to read. Try again shortly, "
            "or export without predictions."
        )
    return _stored(project)


def _wordings(project: Project, posts: QuerySet[Post]) -> QuerySet[Wording]:
    return project.wordings.filter(pk__in=posts.values("wording"))


def _stored(project: Project) -> Predict:
    names = classes.names(project)

    def predict(posts: Sequence[tuple[int, str]]) -> list[Fields | None]:
        found = Prediction.objects.prefetch_related("version").in_bulk({pk for pk, _ in posts})
        return [
            predictions.as_json(found[pk], text, names, project.multi_label)
            if pk in found
            else None
            for pk, text in posts
        ]

    return predict
