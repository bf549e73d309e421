"""Reads who wrote each post, and whom it reposts, into arrays."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.db.models.functions import Left

from annotation import bulk, languages
from annotation.models import Post, Project
from annotation.words import HANDLE
from jobs.batches import in_batches
from jobs.runner import Report
from monitoring.communities.network import NOBODY, Integers

BATCH = 20_000
# Many spreadsheets have no column for whom a post reposts. "@user" stands for a masked handle.
_REPOSTED = re.compile(rf"RT @(?!user\b)({HANDLE})[: ]")
_OPENING = 80  # characters


@dataclass
class Talk:
    """The posts that have an author, in order of arrival. Accounts are indices into `names`."""

    names: list[str]
    languages: list[str]
    post: Integers
    wording: Integers
    author: Integers
    reposted: Integers  # or NOBODY
    language: Integers

    @cached_property
    def latest(self) -> Integers:
        """For each account, the id of its latest post, or 0."""
        return self._latest(self.author)

    @cached_property
    def witness(self) -> Integers:
        """For each account, a post that has its name: one of its own, or else a repost of it."""
        return np.where(self.latest, self.latest, self._latest(self.reposted))

    def _latest(self, accounts: Integers) -> Integers:
        found, named = np.zeros(len(self.names), np.int64), accounts != NOBODY
        np.maximum.at(found, accounts[named], self.post[named])
        return found


def read(project: Project, posts: QuerySet[Post], language: str, report: Report) -> Talk:
    names: list[str] = []
    by_spelling, by_key, codes = {"": NOBODY}, {"": NOBODY}, dict[str, int]()

    def account(written: str) -> int:
        if (found := by_spelling.get(written)) is None:
            name = written.strip().removeprefix("@")
            found = by_spelling[written] = by_key.setdefault(name.casefold(), len(names))
            if found == len(names):
                names.append(name)
        return found

    values, last = array("q"), 0
    rows = posts.exclude(author="").order_by("pk").values_list(
        "pk", "wording", "author", "repost_of_author", Left("text", _OPENING),
        "language", "wording__language",
    )  # fmt: skip
    while batch := list(rows.filter(pk__gt=last)[:BATCH]):
        report("Reading the posts", 0.6 * len(values) / 5 / max(project.tally.posts, 1))
        for pk, wording, author, reposted, opening, given, detected in batch:
            code = languages.code(given) or detected
            if language and language != (code or languages.UNDETERMINED):
                continue
            if (who := account(author)) == NOBODY:
                continue
            if not reposted and (match := _REPOSTED.match(opening)):
                reposted = match[1]
            whom, spoken = account(reposted), codes.setdefault(code, len(codes))
            values.extend((pk, wording, who, NOBODY if whom == who else whom, spoken))
        last = batch[-1][0]
    return Talk(names, list(codes), *np.array(values, np.int64).reshape(-1, 5).T)


def fields(rows: QuerySet[Any], ids: Sequence[int], field: str) -> Iterator[tuple[int, Any]]:
    """The field of each of these rows that is still there, with its id."""
    for some in in_batches(ids, BATCH):
        yield from rows.filter(pk__in=bulk.among(some)).values_list("pk", field)
