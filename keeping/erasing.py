"""Deleting posts for good, on request. The `purge` job then clears away what is left of them."""

import time
import uuid
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction
from django.utils import timezone

from annotation import bulk, deleting, settling
from annotation.models import Post, Project, Wording
from jobs import service as jobs
from jobs.english import counted
from jobs.models import Job
from jobs.runner import Report, silent
from keeping import leftovers
from keeping.selecting import Selection
from monitoring.tracking import forgetting
from summarization import gaps
from summarization.models import Line

BATCH = 1000
# SQLite has no queue for its lock: a writer that waits looks again every tenth of a second at
# most. So after holding it for TURN seconds, leave it free for longer than that.
TURN, PAUSE = 0.25, 0.11


class Outcome(NamedTuple):
    posts: int
    job: Job | None  # if they are too many to be gone already


def request(project: Project, selection: Selection) -> Outcome:
    """The job is given numbers, so that it holds neither an author's name nor a search's words."""
    keys = _begin(project, selection)
    if len(keys) <= BATCH:
        count = erase(project, keys)
        jobs.request("purge", project.pk)
        return Outcome(count, None)
    packed = b64encode(zlib.compress(np.diff(keys, prepend=0).astype("<i8").tobytes())).decode()
    return Outcome(len(keys), jobs.request("erase", project.pk, uuid.uuid4().hex, posts=packed))


def erase_here(project: Project, selection: Selection, report: Report) -> int:
    return erase(project, _begin(project, selection), report)


def run(job: Job, report: Report) -> dict[str, Any]:
    keys = np.frombuffer(zlib.decompress(b64decode(job.params["posts"])), "<i8").cumsum()
    erase(Project.objects.get(pk=job.project_id), keys.tolist(), report)
    Job.objects.filter(pk=job.pk).update(params={})
    jobs.request("purge", job.project_id)
    return {"posts": len(keys)}


def erase(project: Project, keys: Sequence[int], report: Report = silent) -> int:
    """In short transactions. Returns how many posts were still there."""
    count = 0
    try:
        for done, batch in in_turns(keys):
            report(f"Deleting {counted(len(keys), 'post')}", done)
            count += _erase(project, batch)
    finally:
        if count:
            jobs.announce("posts changed", project.pk)
    return count


def in_turns(keys: Sequence[int], size: int = BATCH) -> Iterator[tuple[float, Sequence[int]]]:
    """Batches, each with the share that is done, and with pauses in which others can write."""
    began = time.monotonic()
    for start in range(0, len(keys), size):
        if time.monotonic() - began > TURN:
            time.sleep(PAUSE)
            began = time.monotonic()
        yield start / len(keys), keys[start : start + size]


def _begin(project: Project, selection: Selection) -> Sequence[int]:
    keys, rejected = bulk.keys(selection.posts(project)), 0
    if selection.handle:
        theirs = forgetting.by_author(project, selection.handle)
        rejected = forgetting.delete_rejected(project, theirs)
    if keys or rejected:
        leftovers.of_imports(project, before=timezone.now())
    return keys


@transaction.atomic
def _erase(project: Project, keys: Sequence[int]) -> int:
    settling.lock(project)
    posts = Post.objects.filter(pk__in=bulk.among(keys))
    rows = posts.values_list("project", "wording", "wording__digest", "text")
    texts = {(pk, digest, text) for owner, pk, digest, text in rows if owner == project.pk}
    gaps.note(Line.objects.filter(post__in=posts))
    deleted = deleting.delete_posts(project, keys, for_good=True)
    wordings = Wording.objects.filter(pk__in=bulk.among({pk for pk, *_ in texts}))
    staying = set(wordings.values_list("pk", flat=True))
    gone = [(digest, text) for pk, digest, text in texts if pk not in staying]
    forgetting.delete_rejected(project, forgetting.like(project, {digest for digest, _ in gone}))
    forgetting.unlearn(project, [text for _, text in gone])
    return deleted.posts
