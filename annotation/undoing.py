"""Takes out what an import added, in short transactions. People's own work is never lost."""

import time
from collections.abc import Callable, Collection, Iterator
from itertools import accumulate, chain
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from annotation import classes, deleting, settling
from annotation.models import Annotation, Flag, Import, Project
from jobs import service as jobs
from jobs.problem import Problem
from jobs.runner import Report, silent

BATCH = 1000
PAUSE = 0.05  # seconds: SQLite has no queue for its lock, so annotators need a gap to take it


def check(source: Import) -> None:
    if source.busy:
        raise Problem(f"A worker is busy with {source}. Cancel that first, or let it finish.")
    if source.untouched or source.state == Import.State.UNDONE:
        raise Problem(f"Nothing of {source} is stored, so there is nothing to undo.")


def take_out(source: Import, progress: Report = silent) -> None:
    """Its annotations go, and its posts, except those that someone has annotated or flagged."""
    project = source.project
    source.state = Import.State.UNDOING
    source.save(update_fields=["state"])
    annotated = Exists(Annotation.objects.filter(post=OuterRef("pk")))
    flagged = Exists(Flag.objects.filter(post=OuterRef("pk")))
    total = source.annotations.count() + source.posts.count()
    removals = chain(
        _in_batches(project, source.annotations.all(), _remove_annotations),
        _in_batches(project, source.posts.filter(~annotated, ~flagged), deleting.delete_posts),
    )
    try:
        for done in accumulate(removals):
            progress(f"Undoing {source}", done / total)
        _retire_classes(project, source.report.get("new_classes", []))
        source.state, source.report["kept"] = Import.State.UNDONE, source.posts.count()
        source.save(update_fields=["state", "report"])
        source.file.delete()
    finally:
        jobs.announce("posts changed", project.pk)


def _in_batches(
    project: Project, rows: QuerySet[Any], remove: Callable[[Project, Collection[int]], object]
) -> Iterator[int]:
    """Yields how many rows each transaction removed."""
    last = 0
    while True:
        with transaction.atomic():
            settling.lock(project)
            ids = list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)[:BATCH])
            if not ids:
                return
            remove(project, ids)
        last = ids[-1]
        yield len(ids)
        if len(ids) == BATCH:
            time.sleep(PAUSE)


def _remove_annotations(project: Project, ids: Collection[int]) -> None:
    going = Annotation.objects.filter(pk__in=ids)
    current = list(going.filter(current=True).values_list("post", "credit", "wording"))
    going.delete()
    # An answer that this file had replaced stands again.
    vacated = {(post, credit) for post, credit, _ in current}
    replaced = Annotation.objects.filter(post__in={post for post, _ in vacated}, annotator=None)
    latest = replaced.values_list("post", "credit").annotate(Max("pk"))
    back = [pk for post, credit, pk in latest if (post, credit) in vacated]
    Annotation.objects.filter(pk__in=back).update(current=True)
    settling.settle(project, {wording for _, _, wording in current})


def _retire_classes(project: Project, names: Collection[str]) -> None:
    """Those that came with the file, and that nothing uses now."""
    for each in project.classes.filter(name__in=names, retired=False):
        if not project.annotations.filter(classes__has=each.pk).exists():
            classes.change(each, retired=True)
