"""The `assess` job: stores the learning curve, the verdicts on it and the likely mistakes."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from django.db.models import Min
from django.utils import timezone

from annotation.models import Post, Project, Split
from jobs import service as jobs
from jobs.models import Job
from jobs.runner import Report
from learning import datasets, plateau, vectors
from learning.interface import Dataset
from learning.mistakes import suspects
from learning.models import Findings
from learning.plateau import Curve, Point, Verdict

MOST_LABELS = 10_000
MOST_HELD_OUT = 1500  # of each split
MOST_UNLABELLED = 1000
MOST_MISTAKES = 200
FEWEST_CHANGES = 20
GROWTH = 0.1
FEWEST_RATIONALES_JUDGED = 15


@dataclass(frozen=True)
class Assessment:
    made_at: datetime
    curve: Curve
    labels: Verdict
    rationales: Verdict
    rationale_points: list[tuple[int, float]]  # each training's rationales, and its Token-F1


@dataclass(frozen=True)
class Mistake:
    post: Post
    classes: tuple[int, ...]  # the label, as class ids
    suggested: tuple[int, ...]
    confidence: float


def latest(project: Project) -> Assessment | None:
    """None until there are labels enough."""
    found = Findings.objects.filter(project=project).exclude(curve={}).first()
    if found is None:
        return None
    curve = Curve(**found.curve | {"points": [Point(**each) for each in found.curve["points"]]})
    points = _rationale_points(project)
    verdicts = Verdict(**found.verdict), plateau.rationale_verdict(points)
    return Assessment(found.made_at, curve, *verdicts, points)


def mistakes(project: Project) -> list[Mistake]:
    """The surest first, without those that have been changed or ruled on since they were found."""
    found = Findings.objects.filter(project=project).first()
    noted = {each["wording"]: each for each in found.mistakes} if found else {}
    ruled = project.annotations.filter(wording__in=noted, ruling=True, current=True)
    labels = project.labels.filter(pk__in=noted).exclude(pk__in=ruled.values("wording"))
    standing = dict(labels.values_list("pk", "classes"))
    annotated = project.annotations.filter(wording__in=standing, current=True)
    first_posts = annotated.values("wording").annotate(first=Min("post")).values("first")
    posts = {post.wording_id: post for post in Post.objects.filter(pk__in=first_posts)}
    active = {each.pk for each in project.active_classes()}
    return [
        Mistake(posts[pk], standing[pk], tuple(each["suggested"]), each["confidence"])
        for pk, each in noted.items()
        if pk in posts
        and active.intersection(standing[pk]) == set(each["classes"])
        and active.issuperset(each["suggested"])
    ]


def request(project: Project) -> Job:
    return jobs.request("assess", project.pk)


def consider(project: Project) -> None:
    """Ask for a new assessment if enough labels have changed since the last one."""
    since = Findings.objects.filter(project=project).values_list("revision", flat=True).first() or 0
    changes = project.tally.revision - since
    if changes >= max(FEWEST_CHANGES, GROWTH * min(since, project.tally.labels)):
        busy = Job.objects.filter(project_id=project.pk, state__in=Job.ACTIVE)
        if not busy.filter(kind__in=["assess", "import"]).exists():
            request(project)


def run(job: Job, report: Report) -> None:
    project = Project.objects.get(pk=job.project_id)
    # Noted first, so that a failure is tried again after new labels and not after every refit.
    Findings.objects.update_or_create(
        project=project, defaults={"revision": project.tally.revision}
    )
    found = _findings(project, report)
    Findings.objects.filter(project=project).update(made_at=timezone.now(), **found)


def _findings(project: Project, report: Report) -> dict[str, Any]:
    classes = project.active_classes()
    train = datasets.examples(project, classes, Split.TRAIN, MOST_LABELS)
    if len(train) < plateau.FEWEST_LABELS or len(classes) < 2:
        return {"curve": {}, "verdict": {}, "mistakes": []}
    data = Dataset(
        classes=datasets.class_info(classes),
        train=list(train.values()),
        unlabelled=datasets.unlabelled(project, MOST_UNLABELLED),
        multi_label=project.multi_label,
    )
    held_out = [
        example
        for split in (Split.VALID, Split.TEST)
        for example in datasets.examples(project, classes, split, MOST_HELD_OUT).values()
    ]
    embed = vectors.embedder(project)
    curve, verdict = plateau.learning_curve(
        data, held_out, embed, lambda stage, share: report(stage, share / 2)
    )
    # Held-out labels stay out: mending only those that the model contradicts would flatter it.
    suspected = suspects(data, embed, lambda stage, share: report(stage, (1 + share) / 2))
    ruled = set(
        project.annotations.filter(ruling=True, current=True).values_list("wording", flat=True)
    )
    wordings = list(train)
    noted = [
        {
            "wording": wordings[each.row],
            "classes": [classes[index].pk for index in data.train[each.row].classes],
            "suggested": [classes[index].pk for index in each.suggested],
            "confidence": each.confidence,
        }
        for each in suspected
        if wordings[each.row] not in ruled
    ]
    return {"curve": asdict(curve), "verdict": asdict(verdict), "mistakes": noted[:MOST_MISTAKES]}


def _rationale_points(project: Project) -> list[tuple[int, float]]:
    """Token-F1 on all held-out posts, of the trainings like the latest that marks words."""
    points: dict[int, float] = {}
    recipe = None
    for version in project.versions.exclude(origin="imported"):
        judged = [each for each in version.scores.values() if each["token_f1"] is not None]
        posts = sum(each["rationale_posts"] for each in judged)
        if posts >= FEWEST_RATIONALES_JUDGED:
            recipe = recipe or (version.kind, version.settings["encoder"])
            if recipe == (version.kind, version.settings["encoder"]):
                score = sum(each["token_f1"] * each["rationale_posts"] for each in judged) / posts
                points.setdefault(version.data["rationales"], score)
    return sorted(points.items())
