"""Finding posts by their mentions, links and emoji, which the index of words does not hold.

It catches up after an import. A project's posts are stored under its lock, so their ids only grow,
and a search reads the posts that came after the last one indexed.
"""

import re

import regex
from django.db import connection, transaction
from django.db.models import Max, Q, QuerySet

from annotation import bulk
from annotation.models import Post, Project, Sign

BATCH = 10_000
_HANDLE = re.compile(r"@\w{1,99}")
_LINK = re.compile(r"(?=(https?://[!-~]{0,92}))")  # one link may hold another
_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}]")


def catch_up(project: Project) -> None:
    while rows := list(_unindexed(project).order_by("pk").values_list("pk", "text")[:BATCH]):
        found = [(project.pk, pk, key) for pk, text in rows for key in _keys(text.lower())]
        with transaction.atomic():
            _marks(project).delete()
            marked = [*found, (project.pk, rows[-1][0], "")]
            bulk.insert(Sign, ["project_id", "post_id", "key"], marked)


def having(project: Project, literal: str) -> Q:
    """The posts with this text in them. A handle must be whole, and a link may be a start."""
    lower, contains = literal.lower(), Q(text__icontains=literal)
    later = _unindexed(project).filter(contains)
    if handle := _HANDLE.match(lower):
        key = Q(key=(sign := handle[0]))
        later = later.filter(text__iregex=rf"{sign}(\W|$)")
    elif link := _LINK.match(lower):
        key = Q(key__startswith=(sign := link[1]))
        if connection.vendor == "sqlite":  # whose LIKE can't use the index
            key &= Q(key__range=(sign, f"{sign}\x7f"))
    elif emoji := _EMOJI.search(lower):
        key = Q(key=(sign := emoji[0]))
    else:
        return contains
    ids = project.signs.filter(key).values("post")
    if later.exists():  # PostgreSQL can't estimate a union's size
        ids = ids.union(later.values("pk"), all=True)
    return Q(pk__in=ids) if sign == lower else Q(pk__in=ids) & contains


def _keys(text: str) -> set[str]:
    emoji = () if text.isascii() else _EMOJI.findall(text)
    return {*_HANDLE.findall(text), *_LINK.findall(text), *emoji}


def _marks(project: Project) -> QuerySet[Sign]:
    return project.signs.filter(key="")


def _unindexed(project: Project) -> QuerySet[Post]:
    # The mark goes if its post is deleted.
    last = _marks(project).aggregate(pk=Max("post"))["pk"]
    last = last or project.signs.aggregate(pk=Max("post", default=0))["pk"]
    return project.posts.filter(pk__gt=last)
