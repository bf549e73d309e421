"""Full-text search over wordings, by each database's own index.

PostgreSQL keeps its index up to date. SQLite's would slow an import by half if a trigger fed it,
so it catches up afterwards: ids only grow, and a wording never changes.
"""

import string
from collections.abc import Iterable
from typing import Any

import regex
from django.conf import settings
from django.db import connection, connections
from django.db.models.expressions import RawSQL
from django.utils.module_loading import import_string

from annotation import signs, words
from annotation.models import Project
from jobs.models import Job
from jobs.runner import Report

BATCH = 10_000
_PUNCTUATION = string.punctuation + "‘’“”…–—«»¿¡"
_VECTOR = (
    f"to_tsvector('simple', translate(joined_tokens, $p${_PUNCTUATION}$p$, "
    f"'{' ' * len(_PUNCTUATION)}'))"
)
_CREATE = {
    # Stored, or a phrase or a common word would have every text that it is tried on parsed again.
    "postgresql": "ALTER TABLE annotation_wording ADD COLUMN IF NOT EXISTS terms tsvector "
    f"GENERATED ALWAYS AS ({_VECTOR}) STORED; "
    "CREATE INDEX IF NOT EXISTS wording_text ON annotation_wording USING gin (terms)",
    "sqlite": "CREATE VIRTUAL TABLE IF NOT EXISTS wording_text USING fts5(joined_tokens, "
    "content='', tokenize=\"unicode61 categories 'L* N* M*' remove_diacritics 0\")",
}
_MATCHES = "terms @@ to_tsquery('simple', %s)"
_SOME = {
    "postgresql": f"SELECT id FROM annotation_wording WHERE {_MATCHES} AND project_id = %s "
    "LIMIT %s",
    # CROSS keeps the tables in this order.
    "sqlite": "SELECT id FROM wording_text(%s) AS found CROSS JOIN annotation_wording "
    "ON id = found.rowid WHERE project_id = %s ORDER BY found.rowid DESC LIMIT %s",
}
_TERM = regex.compile(r"[\p{L}\p{N}\p{M}]+")
QUOTED_OR_NOT = regex.compile(r'["“”]([^"“”]*)["“”]|(\S+)')

Phrases = list[tuple[list[str], bool]]  # each one's terms, and whether the last is a whole word


def create(using: str, **_: Any) -> None:
    """Runs after migrations. The index is derived data, and differs by database."""
    with connections[using].cursor() as cursor:
        cursor.execute(_CREATE[connections[using].vendor])


def run(job: Job, report: Report) -> None:
    report("Indexing posts for search", 0)
    catch_up()
    if project := Project.objects.filter(pk=job.project_id).first():
        signs.catch_up(project)


def catch_up() -> None:
    if connection.vendor != "sqlite":
        return
    unindexed = (
        "FROM annotation_wording WHERE id > (SELECT coalesce(max(id), 0) FROM wording_text_docsize)"
    )
    with connection.cursor() as cursor:
        # Looking first means that a search takes the write lock only when there is work.
        while cursor.execute(f"SELECT 1 {unindexed} LIMIT 1").fetchone():
            cursor.execute(
                "INSERT INTO wording_text (rowid, joined_tokens) "
                f"SELECT id, joined_tokens {unindexed} ORDER BY id LIMIT {BATCH}"
            )


def remove(wordings: Iterable[tuple[int, str]]) -> None:
    """Take out wordings, by id and joined tokens: SQLite's index keeps no text to look them up."""
    if going := dict(wordings):
        for forget in settings.WORDING_INDEXES:
            import_string(forget)(going.keys())
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            # Taking out a row that is not yet in would corrupt the index.
            cursor.executemany(
                "INSERT INTO wording_text (wording_text, rowid, joined_tokens) "
                "SELECT 'delete', id, %s FROM wording_text_docsize WHERE id = %s",
                [(joined, pk) for pk, joined in going.items()],
            )


def terms(text: str) -> list[str]:
    return _TERM.findall(" ".join(words.tokens(text)))


def parse(query: str) -> tuple[Phrases, list[str]]:
    """The phrases to look up, each with whether it is exact, and what the index can't find.

    An unquoted word also finds longer ones that start with it. Links, mentions and emoji are not
    in the index.
    """
    phrases, literals = [], []
    for quoted, bare in QUOTED_OR_NOT.findall(query):
        if found := terms(quoted or bare):
            phrases.append((found, bool(quoted) or len(found[-1]) < 3 or found[-1].isdigit()))
        elif (quoted or bare).strip():
            literals.append(quoted or bare)
    return phrases, literals


def matching(phrases: Phrases) -> RawSQL:
    """The ids of the wordings with all of these phrases."""
    if connection.vendor == "postgresql":
        return RawSQL(f"SELECT id FROM annotation_wording WHERE {_MATCHES}", [_query(phrases)])
    catch_up()
    return RawSQL("SELECT rowid FROM wording_text WHERE wording_text MATCH %s", [_query(phrases)])


def some_with(project_id: int, phrases: Phrases, most: int) -> list[int]:
    """As `matching`, for one project. It stops at `most`, so a common word costs no more."""
    catch_up()
    with connection.cursor() as cursor:
        cursor.execute(_SOME[connection.vendor], [_query(phrases), project_id, most])
        return [pk for (pk,) in cursor.fetchall()]


def _query(phrases: Phrases) -> str:
    """Terms hold only letters and digits."""
    if connection.vendor == "postgresql":
        return " & ".join(
            f"({' <-> '.join(terms)}{'' if exact else ':*'})" for terms, exact in phrases
        )
    return " ".join(f'"{" ".join(terms)}"{"" if exact else "*"}' for terms, exact in phrases)
