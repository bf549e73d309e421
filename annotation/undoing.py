"""Takes out what an import added, in short transactions. People's own work is never lost."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef

from annotation import classes, draws, settling
from annotation.models import Annotation, Flag, Import, Post, Project, Split, Tally, Wording
from jobs import service as jobs
from jobs.problem import Problem
from jobs.runner import Report, silent

BATCH = 1000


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
    wanted = Exists(Annotation.objects.filter(post=OuterRef("pk"))) | Exists(
        Flag.objects.filter(post=OuterRef("pk"))
    )
    total, done = source.annotations.count() + source.posts.count(), 0
    try:
        for rows, remove in (
            (source.annotations.all(), _remove_annotations),
            (source.posts.filter(~wanted), _remove_posts),
        ):
            last = 0
            while True:
                progress(f"Undoing {source}", done / max(total, 1))
                with transaction.atomic():
                    settling.lock(project)
                    ids = list(
                        rows.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)[:BATCH]
                    )
                    if not ids:
                        break
                    remove(project, ids)
                last, done = ids[-1], done + len(ids)
        _retire_classes(project, source.report.get("new_classes", []))
        source.state, source.report["kept"] = Import.State.UNDONE, source.posts.count()
        source.save(update_fields=["state", "report"])
        source.file.delete()
    finally:
        jobs.announce("posts changed", project.pk)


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


def _remove_posts(project: Project, ids: Collection[int]) -> None:
    going = Post.objects.filter(pk__in=ids)
    touched = Wording.objects.filter(pk__in=set(going.values_list("wording", flat=True)))
    going.only("pk").delete()
    orphans = touched.filter(~Exists(Post.objects.filter(wording=OuterRef("pk"))))
    gone = orphans.only("pk").delete()[1].get(Wording._meta.label, 0)
    Tally.objects.filter(pk=project.pk).update(
        posts=F("posts") - len(ids), wordings=F("wordings") - gone, revision=F("revision") + 1
    )
    for wording in touched.filter(split_given=True):
        given = set(wording.posts.exclude(split="").values_list("split", flat=True).distinct())
        wording.split_given = bool(given)
        wording.split = max(
            given, key=Split.values.index, default=draws.split(project, wording.digest)
        )
        wording.save(update_fields=["split", "split_given"])


def _retire_classes(project: Project, names: Collection[str]) -> None:
    """Those that came with the file, and that nothing uses now."""
    for each in project.classes.filter(name__in=names, retired=False):
        if not project.annotations.filter(classes__has=each.pk).exists():
            classes.change(each, retired=True)
