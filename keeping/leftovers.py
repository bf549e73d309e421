"""Words of deleted posts that no foreign key leads to: in uploads, reports, briefings, replays."""

import tempfile
import uuid
from datetime import datetime
from itertools import islice
from typing import IO

import orjson
from django.core.files import File
from django.db import transaction

from annotation import bulk, tombstones
from annotation.models import Post, Project
from jobs import storage
from jobs.models import Job
from monitoring.models.sources import Source
from monitoring.sources import replay
from summarization import gaps
from summarization.models import Line, SubEvent

BATCH = 2000
CLEARED = "The cause quoted the file, so it was cleared when posts were deleted."


def of_imports(project: Project, before: datetime) -> None:
    """Any upload may hold a post, and any report may quote it. The reports' counts stay."""
    for source in project.imports.filter(created_at__lt=before).select_related("job"):
        if source.busy:
            continue
        row = project.imports.filter(pk=source.pk)
        if source.file.name:
            storage.delete(source.file.name)
        if source.untouched:
            row.delete()
        else:
            notes = [note | {"examples": []} for note in source.report.get("notes", [])]
            bare = source.report | {"notes": notes, "refusals": []}
            if source.file or bare != source.report:
                row.update(file="", report=bare)
    failed = Job.objects.filter(project_id=project.pk, kind="import", finished_at__lt=before)
    failed.exclude(error="").update(error=CLEARED)


def of_briefings(project: Project) -> None:
    """A sub-event is named in its posts' words, and a line cites the totals of earlier posts."""
    within = {"section__edition__briefing__project": project}
    for pk, cited in SubEvent.objects.filter(**within).values_list("pk", "post_ids"):
        if not Post.objects.filter(pk__in=cited).exists():
            with transaction.atomic():
                gaps.note(SubEvent.objects.filter(pk=pk))
                SubEvent.objects.filter(pk=pk).delete()
    for pk, history in (
        Line.objects.filter(**within).exclude(history=[]).values_list("pk", "history")
    ):
        posts = Post.objects.filter(pk__in=bulk.among(each["post"] for each in history))
        staying = set(posts.values_list("pk", flat=True))
        if (kept := [each for each in history if each["post"] in staying]) != history:
            Line.objects.filter(pk=pk).update(history=kept)


def of_replays(project: Project) -> None:
    """One that has begun keeps only its script, without the deleted posts, and only to its end."""
    for source in project.sources.filter(kind=Source.Kind.REPLAY).exclude(cursor={}):
        needed = None if source.finished else _cleared_script(source)
        for name in set(storage.walk(source.files)) - {needed}:
            storage.delete(name)


def _cleared_script(source: Source) -> str:
    """Its name. A stored file never changes, so one with posts to clear is replaced by another."""
    old, new = replay.script(source), f"script-{uuid.uuid4().hex}.jsonl"
    with storage.local_file(old).open("rb") as lines, tempfile.TemporaryFile() as cleared:
        if not _blank_deleted(source.project, lines, cleared):
            return old
        storage.save(f"{source.files}/{new}", File(cleared))
    with transaction.atomic():
        for now in Source.objects.select_for_update().filter(pk=source.pk):
            now.cursor["script"], now.step = new, now.step + 1  # which voids a turn under way
            now.save(update_fields=["cursor", "step"])
    return f"{source.files}/{new}"


def _blank_deleted(project: Project, lines: IO[bytes], cleared: IO[bytes]) -> int:
    """Each line keeps its length, as the cursor counts bytes."""
    count = 0
    while batch := list(islice(lines, BATCH)):
        posts = [orjson.loads(line)[1] or {} for line in batch]
        named = [(post.get("id", ""), post.get("text", "")) for post in posts]
        for line, gone in zip(batch, tombstones.buried(project, named), strict=True):
            blank = (line.partition(b",")[0] + b",null]").ljust(len(line) - 1) + b"\n"
            cleared.write(blank if gone else line)
            count += gone
    return count
