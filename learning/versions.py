"""Numbered model versions: adding one, choosing which is live, and clearing old ones away."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import transaction
from django.db.models import Max

from annotation import settling
from annotation.models import Project
from jobs import service as jobs
from jobs import storage
from jobs.problem import Problem
from learning.models import MODELS, ModelVersion
from learning.serving import Served

KEPT = 5  # besides the live version and the newest imported one


@contextmanager
def draft_folder() -> Iterator[Path]:
    """A folder for a new model. It is removed unless a version names it by the end."""
    name = f"{MODELS}/{uuid.uuid4().hex}"
    with storage.draft(name) as folder:
        try:
            yield folder
        finally:
            if not ModelVersion.objects.filter(folder=folder.name).exists():
                storage.delete(name)


def add(version: ModelVersion, go_live: bool) -> None:
    """Store a version's complete files, and only then number and record it."""
    storage.publish(version.files)
    _record(version, go_live)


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


@transaction.atomic
def _record(version: ModelVersion, go_live: bool) -> None:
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
    transaction.on_commit(_remove_abandoned_drafts, robust=True)


def _make_live(version: ModelVersion) -> None:
    version.project.versions.filter(live=True).update(live=False)
    version.live = True
    version.save(update_fields=["live", "stopgap"])
    jobs.announce("model changed", version.project_id)


def _remove_files(version: ModelVersion) -> None:
    if version.folder:
        files, version.folder = version.files, ""
        version.save(update_fields=["folder"])
        transaction.on_commit(lambda: storage.delete(files), robust=True)


def _remove_abandoned_drafts() -> None:
    """A training that was killed had no chance to remove its folder."""
    storage.delete_abandoned(MODELS, {each.files for each in ModelVersion.objects.only("folder")})
