"""The one way in for live posts: through tracking, and in one transaction with their cursor."""

from dataclasses import asdict, dataclass
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from annotation import bulk, deleting, ingest
from annotation.models import Project
from annotation.reading.report import Report
from jobs import service as jobs
from monitoring.models.sources import Seen, Source
from monitoring.sources.haul import Haul
from monitoring.tracking import service as tracking

NOTICES_KEPT = 5
LONGEST_WAIT = 24 * 3600  # seconds, whatever a service asks for


class Overtaken(Exception):
    """Since this haul was read, its source was paused, removed, or moved on by another worker."""


@dataclass
class Counts:
    """What a haul came to. A source keeps the sums."""

    added: int = 0
    set_aside: int = 0
    refused: int = 0
    edited: int = 0
    deleted: int = 0
    annotations_lost: int = 0


def take(source: Source, haul: Haul, report: Report | None = None) -> Counts:
    """Store a haul. Call it outside any transaction, as tracking may take a second."""
    project, report = source.project, report or Report()
    gone = set(haul.deletions)
    offered = [each for each in haul.posts + haul.edits if each.id not in gone]
    for each in offered:  # or it would be missing from every briefing of the last hour
        each.created_at = each.created_at or timezone.now()
    counts = Counts(refused=haul.refused)
    with tracking.sifting(project, offered) as kept:
        edits = {id(each) for each in haul.edits}
        edited = deleting.replace_posts(project, [each for each in kept if id(each) in edits])
        if kept:
            # An edited post's earlier texts may be in the same haul, and the last one stands.
            latest = {each.id: each for each in kept if id(each) in edits}
            ingest.store(project, [latest.get(each.id, each) for each in kept], report=report)
        deleted = _delete(project, gone)
        counts.added, counts.set_aside = report.added, len(offered) - len(kept)
        counts.edited, counts.deleted = edited.posts, deleted.posts
        counts.annotations_lost = edited.annotations + deleted.annotations
        _move_on(source, haul, counts)
        if counts.added or counts.edited or counts.deleted or report.annotations:
            jobs.announce("posts arrived", project.pk)
    return counts


def shown(message: str) -> str:
    """A message that quotes a service or a file's name, without what can't be stored."""
    return "".join(filter(str.isprintable, message))[:500]


def _delete(project: Project, ids: set[str]) -> deleting.Deleted:
    if not ids:
        return deleting.Deleted()
    tracking.forget(project, list(ids))
    stored = project.posts.filter(external_id__in=bulk.among(ids)).values_list("pk", flat=True)
    return deleting.delete_posts(project, list(stored))


def _move_on(source: Source, haul: Haul, counts: Counts) -> None:
    now, polled = timezone.now(), source.kind != Source.Kind.API
    due_at = now + timedelta(seconds=min(haul.wait, LONGEST_WAIT))
    notices = list(haul.notices)
    if lost := counts.annotations_lost:
        notices.append(
            f"{lost:,} annotation{'s' * (lost > 1)} went with posts that were deleted or rewritten."
        )
    newest = [{"at": now.isoformat(), "message": shown(each)} for each in reversed(notices)]
    state = {
        "cursor": haul.cursor,
        "read_at": now,
        "due_at": due_at if polled and not haul.finished else None,
        "finished": haul.finished,
        "behind": haul.behind,
        "progress": haul.progress,
        "failures": 0,
        "error": "",
    }
    state |= {"posted_at": now} if counts.added else {}
    state |= {"notices": (newest + source.notices)[:NOTICES_KEPT]} if newest else {}
    sums = {name: F(name) + more for name, more in asdict(counts).items() if more}
    row = Source.objects.filter(pk=source.pk, paused=False)
    # The Job table lets one turn run at a time. This also stops one that was taken for dead.
    unmoved = row.filter(step=source.step) if polled else row
    if not unmoved.update(step=F("step") + 1, **state, **sums):
        raise Overtaken
    Seen.objects.bulk_create(
        {
            each.key: Seen(source=source, key=each.key, state=each.state, check_at=each.check_at)
            for each in haul.seen
        }.values(),
        update_conflicts=True,
        unique_fields=["source", "key"],
        update_fields=["state", "check_at"],
    )
    source.refresh_from_db(fields=["step", *state])
