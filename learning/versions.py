"""Numbered model versions: adding one, choosing which is live, and clearing old ones away."""

import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import transaction
from django.db.models import Max

from annotation import settling
from annotation.models import Project
from jobs import service as jobs
from jobs.problem import Problem
from learning.models import ModelVersion, models_folder
from learning.serving import Served

KEPT = 5  # besides the live version and the newest imported one
ABANDONED_AFTER_SECONDS = 7 * 24 * 3600


@contextmanager
def draft_folder() -> Iterator[Path]:
    """A folder for a new model. It is removed unless a version names it by the end."""
    folder = models_folder() / uuid.uuid4().hex
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        if not ModelVersion.objects.filter(folder=folder.name).exists():
            shutil.rmtree(folder, ignore_errors=True)


@transaction.atomic
def add(version: ModelVersion, go_live: bool) -> None:
    """Number and store a version whose files are complete."""
    project = version.project
    settling.lock(project)
    version.number = (project.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    version.save()
    if go_live:
        _make_live(version)
    spared = starting_point(project)
    for old in project.versions.exclude(folder="").filter(live=False)[KEPT:]:
        if old != spared:
            _remove_files(old)
    transaction.on_commit(_remove_abandoned_drafts)


@transaction.atomic
def promote(version: ModelVersion) -> None:
    """Make any version live, which is also how to roll back."""
    settling.lock(version.project)
    version.refresh_from_db()
    Served.of(version).require_files()
    version.stopgap = False
    _make_live(version)


@transaction.atomic
def delete(version: ModelVersion) -> None:
    """Free a version's files. Its record stays, as stored predictions may still name it."""
    settling.lock(version.project)
    version.refresh_from_db()
    if version.live:
        raise Problem(f"{version} is live. Promote another version first.")
    _remove_files(version)


def starting_point(project: Project) -> ModelVersion | None:
    """The imported model that this project's trainings build on."""
    imported = project.versions.filter(origin=ModelVersion.Origin.IMPORTED)
    return imported.exclude(folder="").exclude(kind="quick").first()


def _make_live(version: ModelVersion) -> None:
    version.project.versions.filter(live=True).update(live=False)
    version.live = True
    version.save(update_fields=["live", "stopgap"])
    jobs.announce("model changed", version.project_id)


def _remove_files(version: ModelVersion) -> None:
    if version.folder:
        path, version.folder = version.path, ""
        version.save(update_fields=["folder"])
        transaction.on_commit(lambda: shutil.rmtree(path, ignore_errors=True))


def _remove_abandoned_drafts() -> None:
    """A training that was killed had no chance to remove its folder."""
    named = set(ModelVersion.objects.values_list("folder", flat=True))
    for folder in models_folder().iterdir():
        age = time.time() - folder.stat().st_mtime
        if folder.name not in named and age > ABANDONED_AFTER_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
