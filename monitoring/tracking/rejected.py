"""The posts that tracking turned away, kept within a bound so that they can be rescued."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import orjson
from django.core.paginator import Page, Paginator
from django.db.models import Count, Max, QuerySet
from django.utils.text import smart_split
from scipy.special import expit

from annotation import bulk, draws, words
from annotation.models import Project
from annotation.records import Answer, Record
from annotation.words import unescaped
from monitoring.models.tracking import RejectedPost

LATEST = 10_000
NEAREST = 10_000  # of the older ones, so many of the nearest misses
PAGE = 50
ORDERS = {"nearest": "Nearest misses", "newest": "Newest"}

Key = tuple[str, int]
_COLUMNS = ("project_id", "external_id", "digest", "score", "folded_text", "fields")
_NO_WORDS = draws.digest("")


@dataclass(frozen=True)
class Miss:
    """The latest rejected post of a text."""

    id: int
    post: Record
    likelihood: float  # that it is about the event, as the tracker saw it then
    posts: int  # with its reposts


def key(record: Record) -> Key:
    """Sheets that each number their rows from 1 share ids, so the text is part of it."""
    return record.id, draws.digest(" ".join(words.tokens(record.text)))


def keys(project: Project, ids: Collection[str]) -> dict[Key, int]:
    rows = _with_ids(project, ids).values_list("external_id", "digest", "pk")
    return {(id, digest): pk for id, digest, pk in rows}


def row(project: Project, its_key: Key, record: Record, score: float) -> tuple[Any, ...]:
    return project.pk, *its_key, score, _folded(record.text), orjson.dumps(record).decode()


def add(project: Project, rows: Sequence[tuple[Any, ...]]) -> None:
    if not rows:
        return
    bulk.insert(RejectedPost, _COLUMNS, rows)
    every = project.rejected_posts.all()
    if (excess := every.count() - LATEST - NEAREST) > 0:
        first_of_latest = every.order_by("-pk").values_list("pk", flat=True)[LATEST - 1]
        farthest = every.filter(pk__lt=first_of_latest).order_by("score")[:excess]
        remove(farthest.values_list("pk", flat=True))


def remove(pks: Collection[int] | QuerySet[Any]) -> None:
    if listed := list(pks):
        RejectedPost.objects.filter(pk__in=bulk.among(listed)).delete()


def forget(project: Project, ids: Collection[str]) -> None:
    _with_ids(project, ids).delete()


def with_reposts(post: RejectedPost) -> QuerySet[RejectedPost]:
    same = RejectedPost.objects.filter(project=post.project_id, digest=post.digest)
    # Posts that are only a link have the same tokens, and nothing else in common.
    return same.filter(pk=post.pk) if post.digest == _NO_WORDS else same.order_by("pk")


def record(post: RejectedPost) -> Record:
    created_at, answers = post.fields["created_at"], post.fields["answers"]
    made = Record(**post.fields)
    made.created_at = datetime.fromisoformat(created_at) if created_at else None
    made.answers = [Answer(**each) for each in answers]
    return made


def page(project: Project, text: str = "", order: str = "nearest", number: int = 1) -> Page[Any]:
    """Of `Miss`es that have all these words, or "quoted phrases"."""
    posts = project.rejected_posts.all()
    for piece in smart_split(_folded(text)):
        posts = posts.filter(folded_text__contains=piece.strip('"'))
    texts = posts.values("digest").annotate(last=Max("pk"), best=Max("score"), posts=Count("pk"))
    ordered = texts.order_by(*(["-best"] if order == "nearest" else []), "-last")
    found = Paginator(ordered, PAGE).get_page(number)
    groups = list(found)
    rows = RejectedPost.objects.in_bulk([each["last"] for each in groups])
    misses: Any = [
        Miss(
            each["last"],
            record(rows[each["last"]]),
            float(expit(each["best"])),
            1 if each["digest"] == _NO_WORDS else each["posts"],
        )
        for each in groups
        if each["last"] in rows  # or it has just made room for newer ones
    ]
    return Page(misses, found.number, found.paginator)


def _with_ids(project: Project, ids: Collection[str]) -> QuerySet[RejectedPost]:
    return project.rejected_posts.filter(external_id__in=bulk.among(ids))


def _folded(text: str) -> str:
    return unescaped(text).casefold()
