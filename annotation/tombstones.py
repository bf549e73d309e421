"""Keeps the posts that were deleted for good from being stored again, by a hash of each one's id.

A long id is a platform's, and names the post also after an edit. A short one may be a row number,
which another sheet gives to another post, so it counts only together with the post's words.
"""

import re
from collections.abc import Iterable, Sequence

from annotation import bulk, draws, words
from annotation.models import Project, Tombstone
from annotation.reading.report import ImportReport
from annotation.records import Record

LEFT_OUT = (
    "Posts that were deleted from this project were left out. A manager can let them back in, "
    "under Settings, Deleting."
)
_LONG = 16
_LENGTHENED = re.compile(r"~[0-9a-f]{8}$")


def bury(project: Project, posts: Iterable[tuple[str, int]]) -> None:
    """Each is an id and its wording's digest. The caller holds the project's lock."""
    digests = set()
    for id, wording in posts:
        alone = len(id) >= _LONG and not _LENGTHENED.search(id)
        digests.add(draws.digest(id) if alone else _with_words(id, wording))
    new = digests - _among(project, digests)
    bulk.insert(Tombstone, ["project_id", "digest"], [(project.pk, each) for each in new])


def buried(project: Project, posts: Sequence[tuple[str, str]]) -> list[bool]:
    """Of each id and text."""
    if not (posts and project.tombstones.exists()):
        return [False] * len(posts)
    wordings = {text: draws.digest(" ".join(words.tokens(text))) for text in {t for _, t in posts}}
    keys = [(draws.digest(id), _with_words(id, wordings[text])) for id, text in posts]
    found = _among(project, [digest for pair in keys for digest in pair])
    return [not found.isdisjoint(pair) for pair in keys]


def let_in(project: Project, records: Sequence[Record], report: ImportReport) -> list[Record]:
    """The records that have not been deleted. The report counts the others, and names none."""
    kept = []
    verdicts = buried(project, [(each.id, each.text) for each in records])
    for record, gone in zip(records, verdicts, strict=True):
        if gone:
            report.note(LEFT_OUT)
        else:
            kept.append(record)
    return kept


def lift(project: Project) -> int:
    """Let every deleted post be imported or sent again. Returns how many those are."""
    return project.tombstones.all().delete()[0]


def _with_words(id: str, wording: int) -> int:
    return draws.digest(f"{_LENGTHENED.sub('', id)}\0{wording}")


def _among(project: Project, digests: Iterable[int]) -> set[int]:
    stones = project.tombstones.filter(digest__in=bulk.among(digests))
    return set(stones.values_list("digest", flat=True))
