"""The feed's learned order: the `rank` job, which fits LambdaMART, and its use on candidates."""

from collections.abc import Collection, Sequence

from django.db.models import Exists, OuterRef

from annotation import bulk, reposts
from annotation.models import Post, Project, Split, Wording
from jobs import service as jobs
from jobs.models import Job
from jobs.runner import Report
from learning import evaluation, predictions, ranking, serving
from learning.models import ModelVersion, Prediction
from monitoring.models.ranking import Ranker
from monitoring.triage import items
from monitoring.triage.candidates import Candidate
from monitoring.triage.urgency import Scale

REFIT_AFTER = 100  # changed labels


def request_due() -> None:
    fresh = Ranker.objects.filter(
        version=OuterRef("pk"), revision__gt=OuterRef("project__tally__revision") - REFIT_AFTER
    )
    due = ModelVersion.objects.filter(~Exists(fresh), live=True, project__learned_order=True)
    for project_id in due.values_list("project", flat=True):
        jobs.request("rank", project_id)


def run(job: Job, report: Report) -> None:
    """It learns from the validation posts, as the model is too sure of those that it trained on."""
    project = Project.objects.get(pk=job.project_id)
    served, scale = serving.answering(project), items.scale_of(project)
    if served is None:
        return
    # Stored first, so that a failure is not tried again at every heartbeat.
    fields = {"version": served.version, "revision": project.tally.revision, "trees": ""}
    ranker, _ = Ranker.objects.update_or_create(fields, project=project)
    labels = project.labels.filter(wording__split=Split.VALID).order_by("-updated_at")
    labels = labels.exclude(priority="") if scale.priorities else labels
    grades = {
        each.pk: round(4 * scale.urgency(each.priority, each.classes, None, None))
        for each in labels[: evaluation.MOST_HELD_OUT]
    }
    wordings = Wording.objects.filter(pk__in=bulk.among(grades))
    predictions.ensure(served, wordings, report)
    seen = _seen(ranker, scale, grades)
    ranker.trees = ranking.fit(list(seen.values()), [grades[pk] for pk in seen]) or ""
    ranker.save(update_fields=["trees"])


def reordered(project: Project, scale: Scale, found: Sequence[Candidate]) -> Sequence[Candidate]:
    """With the model's urgencies dealt out in the learned order. People's stay as they are."""
    rankers = Ranker.objects.filter(project=project, version__live=True).exclude(trees="")
    if not project.learned_order or not (ranker := rankers.select_related("version").first()):
        return found
    seen = _seen(ranker, scale, [each.wording_id for each in found if not each.by_person])
    dealt = dict(zip(seen, ranking.reordered(ranker.trees, list(seen.values())), strict=True))
    return [each._replace(urgency=dealt.get(each.wording_id, each.urgency)) for each in found]


def _seen(ranker: Ranker, scale: Scale, wording_ids: Collection[int]) -> dict[int, ranking.Seen]:
    """Those of the wordings that the ranker's model has read."""
    firsts = [each.first for each in reposts.groups(ranker.project, wording_ids).values()]
    rows = Post.objects.filter(pk__in=bulk.among(firsts)).values_list("wording", "text", "metadata")
    posts = {pk: (text, metadata) for pk, text, metadata in rows}
    read = Prediction.objects.filter(pk__in=bulk.among(posts), version=ranker.version)
    return {
        pk: ranking.Seen(
            scale.urgency(None, None, priority, scores),
            [scores.get(str(class_id), 0) for class_id in ranker.version.class_ids],
            *posts[pk],
        )
        for pk, priority, scores in read.order_by("pk").values_list("pk", "priority", "scores")
    }
