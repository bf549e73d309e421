"""Adding, pausing, resuming and removing sources."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import PurePath

from django.core.files import File
from django.db import IntegrityError, transaction
from django.utils import timezone

from annotation.models import Project
from annotation.reading.options import Options
from annotation.reading.sources import check_size
from jobs import storage
from jobs.models import Job
from jobs.problem import Problem
from monitoring.models.sources import Source
from monitoring.sources import replay, turns
from monitoring.sources.haul import digest
from monitoring.sources.kinds import KINDS

MOST_SOURCES = 50  # in a project
LONGEST_TERM = 100


def add(
    project: Project,
    kind: str,
    address: str = "",
    terms: Sequence[str] = (),
    token: str = "",
    speed: float = 1,
    file: File | None = None,
    options: Options | None = None,
    sifted: bool | None = None,
) -> Source:
    """Nothing is called yet: a worker takes the first turn. Each term may be several, by commas."""
    source = Source(project=project, kind=kind)
    source.sifted = KINDS[kind].sifted if sifted is None else sifted
    settings = {
        "address": address.strip(),
        "terms": _tidied(terms),
        "token": token.strip(),
        "speed": speed,
        "options": asdict(options or Options()),
    }
    for name in settings.keys() & KINDS[kind].takes:
        setattr(source, name, settings[name])
    if "file" in KINDS[kind].takes:
        if file is None:
            raise Problem("Choose the file to play.")
        check_size(file.size)
        source.address = PurePath(file.name or "upload").name
    elif not source.address:
        raise Problem("Give the source's address.")
    if project.sources.count() >= MOST_SOURCES:
        raise Problem(f"A project may have {MOST_SOURCES} sources. Remove one first.")
    KINDS[kind].prepare(source)
    source.key = digest(str(kind), source.address, sorted(source.terms))
    try:
        with transaction.atomic():
            source.save()
    except IntegrityError:
        raise Problem(
            f"{project} already has this source. Resume it, or remove it and add it anew."
        ) from None
    if file is not None and "file" in KINDS[kind].takes:
        _keep(source, file)
    source.due_at = timezone.now()  # only now, as a turn needs the file
    source.save(update_fields=["due_at"])
    turns.request(source)
    return source


def named(project: Project, number: int) -> Source:
    if source := project.sources.filter(pk=number).first():
        return source
    raise Problem(f"{project} has no source {number}. `tocsin source list` shows them.")


def sift(source: Source, sifted: bool) -> None:
    source.sifted = sifted
    source.save(update_fields=["sifted"])


def pause(source: Source) -> None:
    """A turn that is under way stores nothing more."""
    source.paused = True
    source.save(update_fields=["paused"])


@transaction.atomic
def resume(source: Source) -> None:
    """It goes on where it stopped. One that is failing is tried again at once."""
    source.refresh_from_db()
    source.paused = False
    if source.due_at:
        source.due_at = timezone.now()
        turns.request(source)
    source.save(update_fields=["paused", "due_at"])


@transaction.atomic
def remove(source: Source) -> None:
    """Its posts stay."""
    Job.objects.filter(kind="poll", project_id=source.project_id, key=str(source.pk)).delete()
    transaction.on_commit(partial(storage.delete, source.files))
    source.delete()


def _tidied(terms: Sequence[str]) -> list[str]:
    parts = (" ".join(part.split()) for term in terms for part in term.split(","))
    tidy = list(dict.fromkeys(filter(None, parts)))
    if any(len(each) > LONGEST_TERM or "\0" in each for each in tidy):
        raise Problem(f"Put commas between the words. Each may have {LONGEST_TERM} letters.")
    return tidy


def _keep(source: Source, file: File) -> None:
    """Its first rows are read now, so that whoever chose the wrong file hears of it at once."""
    try:
        storage.save(replay.upload(source), file)
        with replay.reader(source) as reader:
            if not reader.sample()[0]:
                reader.check()
    except BaseException:
        remove(source)
        raise
