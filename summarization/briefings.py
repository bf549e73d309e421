"""Asking for briefings, saving them, and keeping them fresh."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Project
from jobs import service as jobs
from jobs.models import Job
from jobs.problem import Problem
from jobs.runner import Report
from learning import serving
from summarization import recipes, writing
from summarization.models import Briefing, Edition
from summarization.recipes import Recipe

UNSAVED_KEPT = 50
# An unsaved briefing's last few, as someone may be about to export the one on their screen.
UNSAVED_EDITIONS_KEPT = 5
SAVED_EDITIONS_KEPT = 1000
FRONT_PAGE_AGE = timedelta(minutes=10)
LONGEST_NAME = 100
INTERVALS = {
    0: "Never",
    15: "Every 15 minutes",
    60: "Every hour",
    180: "Every 3 hours",
    360: "Every 6 hours",
    720: "Every 12 hours",
    1440: "Every day",
}


def unsaved(project: Project, recipe: Recipe) -> Briefing:
    """The briefing that is shared by all who ask for this recipe."""
    briefing, created = project.briefings.get_or_create(
        name="", recipe_key=recipe.key, defaults={"recipe_fields": asdict(recipe)}
    )
    nameless = project.briefings.filter(name="")
    if created:
        for old in nameless.order_by("-opened_at")[UNSAVED_KEPT:]:
            delete(old)
    elif briefing.opened_at < timezone.now() - FRONT_PAGE_AGE:
        nameless.filter(pk=briefing.pk).update(opened_at=timezone.now())
    return briefing


def saved(project: Project) -> QuerySet[Briefing]:
    return project.briefings.exclude(name="")


def is_current(edition: Edition | None) -> bool:
    if not edition or edition.basis != writing.basis(edition.briefing.project):
        return False
    # Saving any briefing changes what is new in an unsaved one.
    previous = writing.previous_edition(edition.briefing.project)
    return bool(edition.briefing.name) or edition.previous_at == (previous and previous.written_at)


def refresh(briefing: Briefing) -> Job:
    return jobs.request("brief", briefing.project_id, key=str(briefing.pk))


def freshen(briefing: Briefing) -> None:
    """Have an unsaved briefing written, unless its edition is still right."""
    if not briefing.name and not is_current(briefing.editions.first()):
        refresh(briefing)


def job_of(briefing: Briefing) -> Job | None:
    """The job that is writing it, or that last tried to."""
    return _jobs_of(briefing).order_by("-pk").first()


def write(briefing: Briefing, report: Report, patient: bool = False) -> Edition:
    edition = writing.write(briefing, report, patient)
    kept = SAVED_EDITIONS_KEPT if briefing.name else UNSAVED_EDITIONS_KEPT
    Edition.objects.filter(pk__in=[old.pk for old in briefing.editions.all()[kept:]]).delete()
    return edition


def write_now(project: Project, recipe: Recipe, report: Report, name: str = "") -> Edition:
    """For a command: in this process, and with every missing prediction made first.

    With a name, it is the next edition of that saved briefing, which takes on this recipe.
    """
    briefing = saved(project).filter(name=_tidied(name)).first() if name else None
    if briefing is None:
        edition = write(unsaved(project, recipe), report, patient=True)
        if name:
            save(edition, name)
        return edition
    briefing.recipe_fields, briefing.recipe_key = asdict(recipe), recipe.key
    edition = write(briefing, report, patient=True)
    briefing.save(update_fields=["recipe_fields", "recipe_key"])
    return edition


@transaction.atomic
def save(edition: Edition, name: str, **schedule: Any) -> Briefing:
    """Keep an unsaved edition, exactly as it was read, as the first of a named briefing."""
    if edition.briefing.name:
        raise Problem(f"This is already saved, as “{edition.briefing}”.")
    briefing = Briefing(
        project=edition.briefing.project,
        recipe_fields=edition.recipe_fields,
        recipe_key=edition.recipe.key,
    )
    change(briefing, name=name, **schedule)
    edition.briefing = briefing
    edition.save(update_fields=["briefing"])
    return briefing


def change(briefing: Briefing, **fields: Any) -> None:
    """Set a saved briefing's name, `every_minutes` or `after_training`."""
    briefing.name = _tidied(fields.get("name", briefing.name))
    briefing.after_training = fields.get("after_training", briefing.after_training)
    if (minutes := fields.get("every_minutes", briefing.every_minutes)) != briefing.every_minutes:
        briefing.every_minutes = minutes
        briefing.due_at = timezone.now() + timedelta(minutes=minutes) if minutes else None
    try:
        with transaction.atomic():
            briefing.save()
    except IntegrityError:
        raise Problem(f"A briefing is already saved as “{briefing}”. Pick another name.") from None


@transaction.atomic
def delete(briefing: Briefing) -> None:
    _jobs_of(briefing).exclude(state=Job.State.RUNNING).delete()
    briefing.delete()


def run(job: Job, report: Report) -> dict[str, int] | None:
    """The `brief` job."""
    briefing = Briefing.objects.filter(project_id=job.project_id, pk=int(job.key)).first()
    return {"edition": write(briefing, report).pk} if briefing else None


def after_scoring(job: Job, report: Report) -> None:
    """The `rebrief` job: has the page's first briefing ready, and follows a new model."""
    project = Project.objects.get(pk=job.project_id)
    model = str(serving.live_version(project) or "")
    front = unsaved(project, recipes.default(project))
    for briefing in [*saved(project).filter(after_training=True), front]:
        last = briefing.editions.first()
        # A live stream is scored every few seconds, which is no reason to write as often.
        aged = briefing == front and last and last.written_at < timezone.now() - FRONT_PAGE_AGE
        if not last or last.model != model or not last.basis or (aged and not is_current(last)):
            refresh(briefing)


def request_due() -> None:
    """Runs at every worker's heartbeat. Of those that see a briefing due, one moves it on."""
    now = timezone.now()
    for briefing in Briefing.objects.filter(due_at__lte=now):
        assert briefing.due_at
        interval = timedelta(minutes=briefing.every_minutes)
        # It keeps its time of day, and what was missed while the server was off is not made up.
        following = briefing.due_at + ((now - briefing.due_at) // interval + 1) * interval
        with transaction.atomic():
            unmoved = Briefing.objects.filter(pk=briefing.pk, due_at=briefing.due_at)
            if unmoved.update(due_at=following):
                refresh(briefing)


def _jobs_of(briefing: Briefing) -> QuerySet[Job]:
    return Job.objects.filter(kind="brief", project_id=briefing.project_id, key=str(briefing.pk))


def _tidied(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise Problem(f"A saved briefing needs a name of 1 to {LONGEST_NAME} characters.")
    return name
