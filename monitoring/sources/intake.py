"""The one way in for live posts: through tracking, and in one transaction with their cursor."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotation import bulk, deleting, ingest, tombstones
from annotation.models import Post, Project
from jobs import service as jobs
from jobs.english import counted
from monitoring.models.sources import Seen, Source
from monitoring.sources.haul import Haul
from monitoring.tracking import forgetting, rejected
from monitoring.tracking import service as tracking
from summarization import gaps
from summarization.models import Line

NOTICES_KEPT = 5
LONGEST_WAIT = 24 * 3600  # seconds, whatever a service asks for
TOKEN_START = 6  # the characters by which an access token is known in a message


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


def take(source: Source, haul: Haul) -> Counts:
    """Store a haul. Call it outside any transaction, as tracking may take a second."""
    project, report = source.project, haul.report
    gone = set(haul.deletions)
    # Of a post's texts in one haul, the last edit stands.
    edits = {each.id: each for each in haul.edits if each.id not in gone}
    posts = [each for each in haul.posts if each.id not in gone and each.id not in edits]
    for each in [*posts, *edits.values()]:  # or a briefing of the last hour would leave it out
        each.created_at = each.created_at or timezone.now()
    # An author's edit replaces a stored post whatever tracking would make of the new words.
    stored = _stored(project, edits)
    offered = posts + [each for id, each in edits.items() if id not in stored]
    offered = tombstones.let_in(project, offered, report)  # or tracking would hold them again
    if edits:
        rejected.forget(project, edits.keys())
    sifted = source.sifted and bool(offered)
    with tracking.sifting(project, offered) if sifted else transaction.atomic() as chosen:
        kept = (chosen or []) if sifted else offered
        edited = deleting.replace_posts(project, [edits[id] for id in stored])
        if kept:
            ingest.store(project, kept, report=report)
        if gone:
            rejected.forget(project, gone)
        going = _stored(project, gone).values()
        texts = Post.objects.filter(pk__in=bulk.among(going)).values_list("text", flat=True)
        forgetting.unlearn(project, list(texts))
        gaps.note(Line.objects.filter(post__in=bulk.among(going)))
        deleted = deleting.delete_posts(project, going, for_good=True)
        counts = Counts(
            added=report.added,
            set_aside=len(offered) - len(kept),
            refused=haul.refused,
            edited=edited.posts,
            deleted=deleted.posts,
            annotations_lost=edited.annotations + deleted.annotations,
        )
        _move_on(source, haul, counts)
        if counts.added or counts.edited or counts.deleted or report.annotations:
            jobs.announce("posts arrived", project.pk)
    return counts


def shown(message: str, token: str = "") -> str:
    """A message that quotes a service or a file's name, without what can't be stored.

    A server may repeat the token that it was sent, and a quote may be cut short within that.
    """
    if token:
        message = re.sub(rf"{re.escape(token[:TOKEN_START])}[^\s'\")]*", "[hidden]", message)
    return "".join(filter(str.isprintable, message))[:500]


def _stored(project: Project, ids: Iterable[str]) -> dict[str, int]:
    named = project.posts.filter(external_id__in=bulk.among(ids))
    return dict(named.values_list("external_id", "pk"))


def _move_on(source: Source, haul: Haul, counts: Counts) -> None:
    now, polled = timezone.now(), source.kind != Source.Kind.API
    due_at = now + timedelta(seconds=min(haul.wait, LONGEST_WAIT))
    noted = haul.report.as_json()["notes"]
    notices = haul.notices + [
        note["message"] + "".join(f" See {first}." for first in note["examples"][:1])
        for note in noted
    ]
    if lost := counts.annotations_lost:
        notices.append(
            f"{counted(lost, 'annotation')} went with posts that were deleted or rewritten."
        )
    messages = [shown(each, source.token) for each in reversed(notices)]
    newest = [{"at": now.isoformat(), "message": each} for each in messages]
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
    state |= {"refused_at": now} if counts.refused else {}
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
    source.refresh_from_db(fields=["step", "sifted", *state])
