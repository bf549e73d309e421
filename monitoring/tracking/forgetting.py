"""Takes deleted posts out of what tracking keeps: the rejected ones, and the tracker's memory."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q, QuerySet

from annotation import bulk, settling, tombstones
from annotation.models import Project
from monitoring.models.tracking import RejectedPost, Tracking
from monitoring.tracking import seen, storage
from monitoring.tracking.tracker import Tracker


def by_author(project: Project, author: str) -> QuerySet[RejectedPost]:
    theirs = Q(fields__author__iexact=author) | Q(fields__repost_of_author__iexact=author)
    return project.rejected_posts.filter(theirs)


def like(project: Project, digests: Collection[int]) -> QuerySet[RejectedPost]:
    return project.rejected_posts.filter(digest__in=bulk.among(digests))


@transaction.atomic
def delete_rejected(project: Project, posts: QuerySet[RejectedPost]) -> int:
    """For good."""
    settling.lock(project)
    rows = list(posts.values_list("pk", "external_id", "digest", "fields"))
    if rows:
        tombstones.bury(project, [(id, digest) for _, id, digest, _ in rows])
        unlearn(project, [fields["text"] for *_, fields in rows])
        RejectedPost.objects.filter(pk__in=bulk.among(pk for pk, *_ in rows)).delete()
    return len(rows)


def unlearn(project: Project, texts: Collection[str]) -> None:
    """A tracker that is left with no post of its event stops, and every post is kept again."""

    def forget(tracking: Tracking, tracker: Tracker) -> bool:
        gone = {seen.read(text).terms for text in texts}
        tracker.step = [post for post in tracker.step if post.terms not in gone]
        if memory := tracker.memory.without(gone):
            tracker.memory, tracking.seeds = memory, len(memory.seeds)
        return memory is None

    if texts and Tracking.objects.filter(pk=project.pk).exists():
        with storage.changing(project, forget) as emptied:
            if emptied:
                Tracking.objects.filter(pk=project.pk).delete()
