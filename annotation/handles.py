"""Finding the posts that mention an account. Wordings leave mentions out, so they need an index.

It catches up after an import. A project's posts are stored under its lock, so their ids only grow,
and a search reads the posts that came after the last one indexed.
"""

import re

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from annotation import bulk
from annotation.models import Handle, Post, Project

BATCH = 10_000
_HANDLE = re.compile(r"@(\w{1,100})")


def catch_up(project: Project) -> None:
    while rows := list(_unindexed(project).order_by("pk").values_list("pk", "text")[:BATCH]):
        found = [
            (project.pk, pk, handle)
            for pk, text in rows
            for handle in set(_HANDLE.findall(text.lower()))
        ]
        with transaction.atomic():
            _marks(project).delete()
            marked = [*found, (project.pk, rows[-1][0], "")]
            bulk.insert(Handle, ["project_id", "post_id", "handle"], marked)


def condition(project: Project, literal: str) -> Q:
    """What a post with this literal must meet, if it starts with a handle."""
    if not (handle := _HANDLE.match(literal.lower())):
        return Q()
    indexed = project.handles.filter(handle=handle[1]).values("post")
    later = _unindexed(project).filter(text__contains="@", text__iregex=rf"{handle[0]}(\W|$)")
    return Q(pk__in=indexed.union(later.values("pk"), all=True))


def _marks(project: Project) -> QuerySet[Handle]:
    return project.handles.filter(handle="")


def _unindexed(project: Project) -> QuerySet[Post]:
    # The mark goes if its post is deleted.
    last = _marks(project).aggregate(pk=Max("post"))["pk"]
    last = last or project.handles.aggregate(pk=Max("post", default=0))["pk"]
    return project.posts.filter(pk__gt=last)
