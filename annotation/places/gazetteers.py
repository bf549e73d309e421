"""Giving a project its gazetteer. The old one stays until the new one has been read in full."""

import re
import uuid
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import orjson
from django.core.files import File
from django.db import transaction

from annotation import bulk, settling
from annotation.models import Gazetteer, Place, PlaceName, Project
from annotation.models.places import STEP
from annotation.places import corrections, files, geonames, mentions, naming, suggesting, world
from annotation.places.entries import Entry, lineage
from jobs import service as jobs
from jobs import storage
from jobs.models import Job
from jobs.problem import Problem
from jobs.runner import Report

MOST_FILES = 10
_PLACE = ("project_id", "code", "name", "level", "path", "area")
_MEASURES = ("latitude", "longitude", "population")


def request(project: Project, areas: str = "", uploads: Sequence[File] = ()) -> Job:
    """Have a worker load these areas from GeoNames, or else these files."""
    if bool(areas.strip()) == bool(uploads):
        raise Problem("Give either an area, such as a country, or a file of places.")
    if len(uploads) > MOST_FILES:
        raise Problem(f"A gazetteer may come in {MOST_FILES} files. Zip them.")
    for each in uploads:
        if not each.size:
            raise Problem(f"{each.name} is empty. Save or download it again.")
        files.check_size(each.size)
    if (job := jobs.latest("gazetteer", project.pk)) and job.active:
        raise Problem("Another gazetteer is being loaded. Wait for it, or cancel it.")
    _discard(job)
    stored = [(f"uploads/{uuid.uuid4().hex}", each.name) for each in uploads]
    for (key, _), each in zip(stored, uploads, strict=True):
        storage.save(key, each)
    return jobs.request("gazetteer", project.pk, areas=areas, files=stored)


def run(job: Job, report: Report) -> None:
    """The `gazetteer` job."""
    project = Project.objects.get(pk=job.project_id)
    try:
        if job.params["areas"].strip():
            use_areas(project, job.params["areas"], report)
        else:
            paths = [(storage.local_file(key), name) for key, name in job.params["files"]]
            use_files(project, paths, report)
    finally:
        _discard(job)
    mentions.read_a_while(project, report)


def use_areas(project: Project, typed: str, report: Report) -> None:
    """`typed` has names or codes, with commas between."""
    report("Looking up the area", 0)
    names = [each for each in re.split(r"[,;\n]", typed) if each.strip()]
    if not 0 < len(names) <= geonames.MOST_AREAS:
        raise Problem(f"Name 1 to {geonames.MOST_AREAS} areas, with commas between them.")
    areas = list(dict.fromkeys(map(geonames.area, names)))
    entries, title = geonames.entries(areas), ", ".join(each.name for each in areas)
    if not entries:
        raise Problem(f"GeoNames has no town in {title}. Give a file of your own.")
    report("Storing the places", 0)
    _store(project, title, entries, geonames.languages(areas), areas)


def use_files(project: Project, paths: Sequence[tuple[Path, str]], report: Report) -> None:
    """The files come with their names."""
    report("Reading the gazetteer", 0)
    entries = files.read(paths)
    report("Storing the places", 0)
    _store(project, ", ".join(name for _, name in paths), entries, suggesting.spoken(project))


@transaction.atomic
def remove(project: Project) -> None:
    """Corrections stay, for the next gazetteer."""
    settling.lock(project)
    Gazetteer.objects.filter(pk=project.pk).delete()
    project.mentions.all().delete()
    PlaceName.objects.filter(project=project).delete()
    project.places.only("pk").delete()


def _store(
    project: Project,
    title: str,
    entries: Collection[Entry],
    languages: Collection[str],
    areas: Sequence[world.Area] = (),
) -> None:
    abroad = geonames.abroad(areas) if areas else ()
    names = list(naming.names(entries, naming.frequencies(languages), abroad))
    by_code = {each.code: each for each in entries}
    rows = [_row(project, lineage(each, by_code)) for each in entries]
    with transaction.atomic():
        remove(project)
        bulk.insert(Place, (*_PLACE, *_MEASURES, "outline"), rows)
        ids = dict(project.places.values_list("code", "pk"))
        bulk.insert(
            PlaceName,
            ("project_id", "place_id", "key", "doubt"),
            [(project.pk, ids[entry.code], key, int(doubt)) for entry, key, doubt in names],
        )
        Gazetteer.objects.create(
            project=project,
            title=title,
            from_geonames=bool(areas),
            stamp=uuid.uuid4().hex,
        )
        corrections.carry_over(project)


def _row(project: Project, line: Sequence[Entry]) -> tuple[Any, ...]:
    *areas, entry = line
    own = naming.keys(entry.name)
    area = next((each.name for each in reversed(areas) if not own & naming.keys(each.name)), "")
    return (
        *(project.pk, entry.code, entry.name, entry.level),
        *("".join(each.code + STEP for each in line), area),
        *(getattr(entry, name) for name in _MEASURES),
        orjson.dumps(entry.outline).decode() if entry.outline else "",
    )


def _discard(job: Job | None) -> None:
    for key, _ in job.params.get("files", ()) if job else ():
        storage.delete(key)
