"""The posts that share a wording. The first to arrive stands for them all."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Count, Min

from annotation import bulk
from annotation.models import Post, Project


class Group(NamedTuple):
    first: int  # a post's primary key
    posts: int
    digest: int  # the wording's


def groups(project: Project, wording_ids: Collection[int]) -> dict[int, Group]:
    """By wording id, in one query. Other projects' wordings are left out."""
    posts = Post.objects.filter(wording__in=bulk.among(wording_ids))
    rows = posts.values_list("wording", "wording__project", "wording__digest").annotate(
        Min("pk"), Count("pk")
    )
    # Compared here: in the query, SQLite would go through the project's index, and all its posts.
    return {
        wording_id: Group(first, count, digest)
        for wording_id, project_id, digest, first, count in rows
        if project_id == project.pk
    }
