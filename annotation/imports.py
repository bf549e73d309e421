"""Importing files: checked whole first, then stored in batches, which can be run again."""

import uuid
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from annotation import accounts, classes, hints, ingest, projects, schemes, undoing
from annotation.models import Import, Project
from annotation.reading.options import Options
from annotation.reading.reader import Reader, Refused
from annotation.reading.sources import check_size
from annotation.reading.survey import Survey
from jobs import runner, storage
from jobs import service as jobs
from jobs.english import counted
from jobs.models import Job
from jobs.problem import Problem

State = Import.State
UPLOAD_LIFETIME = timedelta(days=1)
NOW_MULTI_LABEL = "The project now allows several classes a post, as this file has them."
NOW_PRIORITIES = "The project now asks how urgent each post is, as this file has priorities."
RETIRED = "These classes are retired. Their labels are kept, but no model learns them."
_CHECKING_SHARE = 0.3


def from_files(
    project: Project | str,
    paths: Sequence[Path],
    options: Options | None = None,
    progress: runner.Report = runner.silent,
) -> list[Import]:
    """Import local files, here and now. A project that is named but new is created.

    Every file is checked before the first is stored, or the project created.
    """
    found = project if isinstance(project, Project) else projects.find(project)
    options = _for_project(options or Options(), found)
    with ExitStack() as stack:
        readers = [stack.enter_context(Reader(path, options)) for path in paths]
        surveys = []
        for reader in readers:
            surveys.append(reader.check(progress))
            if len(readers) > 1:
                reader.let_go()
        with transaction.atomic():
            target = found or projects.create(
                str(project),
                accounts.owner(),
                multi_label=any(each.lists_labels or each.several_at for each in surveys),
                priorities=any(each.has_priorities for each in surveys),
                time_zone=options.time_zone or "UTC",
            )
            sources = [_begin(target, *each) for each in zip(readers, surveys, strict=True)]
        for source, reader, survey in zip(sources, readers, surveys, strict=True):
            _store(source, reader, survey, progress)
    return sources


def receive(project: Project, user: User, file: UploadedFile) -> Import:
    """Keep an upload, to be previewed and then started."""
    check_size(file.size or 0)
    forgotten = project.imports.filter(created_at__lt=timezone.now() - UPLOAD_LIFETIME)
    for each in forgotten.exclude(file=""):
        if each.untouched and not each.busy:
            discard(each)
    storage.delete_abandoned("uploads", set(Import.objects.values_list("file", flat=True)))
    storage.save(kept := f"uploads/{uuid.uuid4().hex}", file)
    return project.imports.create(name=(file.name or "upload")[:255], file=kept, created_by=user)


def reader_of(source: Import, options: Options) -> Reader:
    if not source.file.name:
        raise Problem(f"{source} is no longer kept here. Upload it again.")
    return Reader(
        storage.local_file(source.file.name), _for_project(options, source.project), source.name
    )


@transaction.atomic
def start(source: Import, options: Options) -> None:
    """Have a worker import an upload, or go on with one that stopped."""
    source.refresh_from_db()
    if source.busy:
        return
    if not (source.file and (source.untouched or source.state == State.STORING)):
        raise Problem(f"{source} is no longer kept here. Upload it again.")
    if source.untouched:
        source.state, source.options, source.report = State.CHECKING, asdict(options), {}
    _request(source)


@transaction.atomic
def undo(source: Import) -> None:
    """Have a worker take out what an import added."""
    source.refresh_from_db()
    if source.busy and source.state == State.UNDOING:
        return
    undoing.check(source)
    source.state = State.UNDOING
    _request(source)


def discard(source: Import) -> None:
    """Forget an upload of which nothing is stored."""
    if source.busy or not source.untouched:
        raise Problem(f"{source} has been imported, or is being imported. Undo it instead.")
    _drop_upload(source)
    source.delete()


def run(job: Job, report: runner.Report) -> dict[str, Any]:
    source = Import.objects.get(pk=job.key)
    if source.state == State.UNDOING:
        undoing.take_out(source, report)
    elif source.state in (State.CHECKING, State.STORING):
        with reader_of(source, Options(**source.options)) as reader:
            try:
                survey = reader.check(lambda stage, share: report(stage, share * _CHECKING_SHARE))
            except Refused as refused:
                source.report = refused.report.as_json()
                source.save(update_fields=["report"])
                raise
            _begin(source.project, reader, survey, source)
            _store(
                source,
                reader,
                survey,
                lambda stage, share: report(stage, _CHECKING_SHARE + share * (1 - _CHECKING_SHARE)),
            )
    if source.state in (State.DONE, State.UNDONE):  # perhaps by a run that was killed just here
        _drop_upload(source)
    return {"import": source.pk}


def _drop_upload(source: Import) -> None:
    if source.file.name:
        storage.delete(source.file.name)
        Import.objects.filter(pk=source.pk).update(file="")


def _request(source: Import) -> None:
    source.job = jobs.request("import", source.project_id, key=str(source.pk))
    source.save()


def _for_project(options: Options, project: Project | None) -> Options:
    return replace(options, time_zone=options.time_zone or (project.time_zone if project else ""))


@transaction.atomic
def _begin(
    project: Project, reader: Reader, survey: Survey, source: Import | None = None
) -> Import:
    """Make room for a checked file: its classes, and its row among the imports."""
    if survey.several_at and not project.multi_label:
        if project.labels.exists():
            raise Problem(
                f"{reader.name}, {survey.several_at}: This post has several classes, and a post in "
                f"{project} has one. Allow several in the project's settings, or use a new project."
            )
        projects.change(project, multi_label=True)
        survey.report.note(NOW_MULTI_LABEL)
    if survey.has_priorities and not project.priorities:
        projects.change(project, priorities=True)
        survey.report.note(NOW_PRIORITIES)
    hints.make_room(project, survey.hints.values(), reader.name, survey.report)
    known = classes.by_name(project)
    unknown = [name for key, name in survey.classes.items() if key not in known]
    entries = schemes.entries_for(unknown, known)
    new = [entry.name for entry in entries]
    if len(project.active_classes()) + len(new) > classes.MOST_CLASSES:
        raise Problem(
            f"{reader.name} would bring the project over {classes.MOST_CLASSES} classes "
            f"({', '.join(new[:3])}, …). Is the label in another column (--column label=NAME)?"
        )
    classes.ensure(project, entries)
    for each in {known[key] for key in survey.classes if key in known and known[key].retired}:
        if project.annotations.filter(classes__has=each.pk).exists():
            survey.report.note(RETIRED, each.name)
        else:  # as after an undo, which retires the classes that came with its file
            classes.change(each, retired=False)
            new.append(each.name)

    if source is None:
        # The same command goes on with a killed import, so that one undo takes out all of it.
        unfinished = project.imports.filter(digest=reader.digest, state=State.STORING, file="")
        source = unfinished.first() or Import(project=project, name=reader.name[:255])
        source.options = asdict(reader.options)
    survey.report.new_classes = source.report.get("new_classes", []) + new
    source.digest, source.state = reader.digest, State.STORING
    source.report = survey.report.as_json()
    source.save()
    return source


def _store(source: Import, reader: Reader, survey: Survey, progress: runner.Report) -> None:
    project, report = source.project, survey.report
    try:
        for batch in reader.batches():
            stored = report.added + report.already_there
            progress(f"Storing {counted(report.posts, 'post')}", stored / report.posts)
            ingest.store(project, batch, source, report)
        source.state = State.DONE
    finally:
        source.report = report.as_json()
        with transaction.atomic():  # or a kill could leave it done, and its posts never read
            source.save(update_fields=["state", "report"])
            jobs.announce("posts changed", project.pk)
