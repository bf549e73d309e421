"""When an automatic training is due, and which model it trains."""

from dataclasses import asdict

from annotation.models import Project
from jobs import service as jobs
from jobs.models import Job
from learning import choices, encoders, learners, serving, training
from learning.models import ModelVersion
from learning.training import Options

GROWTH = 0.2  # of the labels, before a large project is worth retraining


def consider(project: Project) -> None:
    """Queue an automatic training if enough labels have changed since the last one."""
    busy = Job.objects.filter(project_id=project.pk, state__in=Job.ACTIVE)
    if not project.retrain_every or busy.filter(kind__in=["train", "import", "adopt"]).exists():
        return
    live, revision = serving.live_version(project), training.revision_of(project)
    # The quick model stands in until there are labels enough for FAC-BERT.
    stopgap = live is None or (live.stopgap and project.tally.labels < project.retrain_every)
    if _is_due(project, revision, stopgap) and training.shortfall(project) is None:
        jobs.request(
            "train",
            project.pk,
            options=asdict(_options(project, live, stopgap)),
            revision=revision,
            automatic=True,
            stopgap=stopgap,
        )


def _is_due(project: Project, revision: int, stopgap: bool) -> bool:
    settled = project.versions.filter(stopgap=stopgap).first()
    last = jobs.latest("train", project.pk)
    # After a failure or a cancellation, wait for new labels rather than try again at once.
    since = max(
        settled.revision if settled else 0,
        last.params["revision"] if last and last.state != Job.State.DONE else 0,
    )
    step = training.FEWEST_LABELS if stopgap else project.retrain_every
    return revision - since >= max(step, GROWTH * min(since, project.tally.labels))


def _options(project: Project, live: ModelVersion | None, stopgap: bool) -> Options:
    """Those of the live model, unless it only stands in."""
    if live is None or live.stopgap:
        return Options(kind="quick" if stopgap else learners.DEFAULT)
    # A model on the default encoder follows the project when that becomes multilingual.
    kept = "" if live.settings["encoder"] == encoders.DEFAULT else live.settings["encoder"]
    encoder = project.encoder or kept
    allowed = encoder if encoder in choices.encoders() else ""
    return Options(live.kind, allowed, live.settings.get("layers"))
