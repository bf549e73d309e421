"""The `train` job: asking for it, what it learns from, and whether its model goes live."""

import random
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from annotation.models import Project, Split
from jobs import runner
from jobs import service as jobs
from jobs.models import Job
from jobs.problem import Problem
from jobs.runner import Report
from learning import choices, datasets, evaluation, learners, metrics, serving, teachers, versions
from learning.interface import Dataset
from learning.learners import LEARNERS, Lesson
from learning.models import ModelVersion
from learning.serving import Served

FEWEST_LABELS = 10
FEWEST_TO_COMPARE = 20  # validation posts; on fewer, one lucky answer would decide
LEAST_SHARE_LEFT = 0.8  # of the live model's labels, for one to replace it without a comparison
SHARE_SPENT_LEARNING = 0.95


@dataclass(frozen=True)
class Options:
    """What a person can choose about a training. None leaves it to the learner."""

    kind: str = learners.DEFAULT
    encoder: str = ""
    layers: int | None = None
    seed: int = 0
    rationale_share: float | None = None  # use at most this share of the labels' rationales
    epochs: int | None = None
    alignment: float | None = None
    schedule: str | None = None
    teachers: Sequence[str] = ()  # other projects, whose live models it imitates

    def for_learner(self) -> dict[str, Any]:
        ours = ("kind", "rationale_share", "teachers")
        return {
            k: value for k, value in asdict(self).items() if value is not None and k not in ours
        }


def request(project: Project, options: Options) -> Job:
    """Queue a training whose model will go live. What is bound to fail is refused here."""
    if options.encoder:
        choices.allowed_encoder(project, options.encoder)
    _prepare(project, options)
    return jobs.request("train", project.pk, options=asdict(options), revision=revision_of(project))


def run_here(project: Project, options: Options, echo: Report) -> ModelVersion:
    """Train in this process. Whoever can run a command is the operator, and picks any encoder."""
    _prepare(project, options)
    job = runner.run_here(
        "train", project.pk, echo, options=asdict(options), revision=revision_of(project)
    )
    return serving.numbered(project, job.result["version"])


def run(job: Job, report: Report) -> dict[str, Any]:
    project = Project.objects.get(pk=job.project_id)
    automatic, stopgap = job.params.get("automatic", False), job.params.get("stopgap", False)
    version = train(project, Options(**job.params["options"]), report, automatic, stopgap)
    return {"version": version.number, "live": version.live, "note": version.note}


def train(
    project: Project,
    options: Options,
    report: Report,
    automatic: bool = False,
    stopgap: bool = False,
) -> ModelVersion:
    """Make a new version. The live one is untouched until this one is complete and measured."""
    started, revision = time.monotonic(), revision_of(project)
    report("Gathering the labels", 0)
    classes = project.active_classes()
    data = _within_budget(datasets.dataset(project, classes), options)
    learner = LEARNERS[options.kind]
    base = versions.starting_point(project) if learner.explains else None
    if base and options.encoder not in ("", base.settings["encoder"]):
        base = None
    encoder = base.settings["encoder"] if base else _encoder(project, options)
    settings = options.for_learner() | {"encoder": encoder}

    taught_by = teachers.named(options.teachers, options.kind)
    origins = {
        "started_from": base and base.number,
        "teachers": ", ".join(f"{each} of {each.project}" for each in taught_by) or None,
    }

    def learning(stage: str, share: float) -> None:
        report(stage, share * SHARE_SPENT_LEARNING)

    with versions.draft_folder() as folder:
        start_from, taught = base.path if base else None, [each.path for each in taught_by]
        lesson = Lesson(project, options.kind, data, settings, start_from, taught, folder, learning)
        version = ModelVersion(
            project=project,
            kind=options.kind,
            origin=ModelVersion.Origin.AUTOMATIC if automatic else ModelVersion.Origin.REQUESTED,
            stopgap=stopgap,
            folder=folder.name,
            class_ids=tuple(each.pk for each in classes),
            settings=learner.train(lesson) | origins,
            data=datasets.describe(data),
            revision=revision,
        )
        report("Measuring on the held-out posts", SHARE_SPENT_LEARNING)
        served = Served.of(version)
        for split in (Split.VALID, Split.TEST):
            if scores := evaluation.on_split(served, split):
                version.scores[split] = scores
        go_live, version.note = _verdict(served) if automatic else (True, "Trained on request.")
        report("Saving the model", 1)
        version.seconds = time.monotonic() - started
        versions.add(version, go_live)
    return version


def _verdict(new: Served) -> tuple[bool, str]:
    """Whether an automatic version goes live, and why."""
    live = serving.live_version(new.version.project)
    if live is None:
        return True, "The project's first model."
    if live.stopgap:
        return True, f"It replaced {live}, which stood in while there were few labels."
    if new.version.stopgap:
        return False, f"{live} went live while it trained."
    if not (old := serving.if_usable(live)):
        return True, f"It replaced {live}, which knows none of the classes in use."
    valid = evaluation.held_out(new, Split.VALID)
    if len(valid) < FEWEST_TO_COMPARE:
        now, before = new.version.data["labels"], live.data.get("labels", 0)
        # Labels go with their posts. An imported model's were another project's.
        if now < LEAST_SHARE_LEFT * before and live.origin != ModelVersion.Origin.IMPORTED:
            return False, (
                f"It did not go live: it learned from {now:,} labels and {live} from {before:,}, "
                "and there are too few validation posts to compare the two."
            )
        return True, (
            f"It has newer labels than {live}. With {len(valid)} validation posts, there are too "
            "few to compare the two."
        )
    texts = [example.tokens for example in valid]
    ours, theirs = (metrics.macro_f1(valid, each.read(texts)) for each in (new, old))
    figures = f"on {len(valid)} validation posts (Macro-F1 {ours:.3f} against {theirs:.3f})"
    if ours >= theirs:
        return True, f"It is no worse than {live} {figures}."
    return False, f"It did not go live: it is worse than {live} {figures}."


def _prepare(project: Project, options: Options) -> None:
    from learning.neural import Settings  # which refuses bad values

    if options.kind not in LEARNERS:
        raise Problem(f"There is no model “{options.kind}”. Use one of {', '.join(LEARNERS)}.")
    Settings(**options.for_learner())
    teachers.named(options.teachers, options.kind)
    if cause := shortfall(project):
        raise Problem(cause)
    # What a person asks for would replace the result of an automatic training anyway.
    for job in Job.objects.filter(kind="train", project_id=project.pk, state__in=Job.ACTIVE):
        if job.params.get("automatic"):
            jobs.cancel(job)


def shortfall(project: Project) -> str | None:
    """Why the project's labels are too few to train on, if they are."""
    active = {each.pk for each in project.active_classes()}
    trainable = project.labels.filter(wording__split=Split.TRAIN).values_list("classes", flat=True)
    usable = [known for classes in trainable if (known := active.intersection(classes))]
    seen = set().union(*usable)
    if len(usable) >= FEWEST_LABELS and len(seen) >= 2:
        return None
    held_out = project.labels.exclude(wording__split=Split.TRAIN).count()
    aside = f", besides {held_out} set aside for measuring" if held_out else ""
    return (
        f"Too few labels to train: it takes {FEWEST_LABELS} distinct posts in at least 2 classes, "
        f"and {project} has {len(usable)} in {len(seen)}{aside}. Label or import some more."
    )


def _encoder(project: Project, options: Options) -> str:
    if options.encoder:
        return options.encoder
    choices.fetch_encoder(project, insist=True)
    return choices.encoder(project) if options.kind == "quick" else choices.allowed_encoder(project)


def revision_of(project: Project) -> int:
    project.tally.refresh_from_db()
    return project.tally.revision


def _within_budget(data: Dataset, options: Options) -> Dataset:
    if options.rationale_share is None:
        return data
    having = [index for index, each in enumerate(data.train) if each.rationale is not None]
    allowed = min(len(having), round(options.rationale_share * len(data.train)))
    kept = set(random.Random(options.seed).sample(having, allowed))
    train = [e if i in kept else replace(e, rationale=None) for i, e in enumerate(data.train)]
    return replace(data, train=train)
