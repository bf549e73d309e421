"""Full-text search over wordings, by each database's own index.

PostgreSQL keeps its index up to date. SQLite's would slow an import by half if a trigger fed it,
so it catches up afterwards: ids only grow, and a wording never changes.
"""

import string
from collections.abc import Iterable
from typing import Any

import regex
from django.db import connection, connections
from django.db.models.expressions import RawSQL

from annotation import words
from jobs.models import Job
from jobs.runner import Report

BATCH = 10_000
_PUNCTUATION = string.punctuation + "‘’“”…–—«»¿¡"
_VECTOR = (
    f"to_tsvector('simple', translate(joined_tokens, $p${_PUNCTUATION}$p$, "
    f"'{' ' * len(_PUNCTUATION)}'))"
)
_CREATE = {
    "postgresql": "CREATE INDEX IF NOT EXISTS wording_text ON annotation_wording "
    f"USING gin ({_VECTOR})",
    "sqlite": "CREATE VIRTUAL TABLE IF NOT EXISTS wording_text USING fts5(joined_tokens, "
    "content='', tokenize=\"unicode61 categories 'L* N* M*' remove_diacritics 0\")",
}
_TERM = regex.compile(r"[\p{L}\p{N}\p{M}]+")
_QUOTED_OR_NOT = regex.compile(r'["“”]([^"“”]*)["“”]|(\S+)')


def create(using: str, **_: Any) -> None:
    """Runs after migrations. The index is derived data, and differs by database."""
    with connections[using].cursor() as cursor:
        cursor.execute(_CREATE[connections[using].vendor])


def run(job: Job, report: Report) -> None:
    report("Indexing posts for search", 0)
    catch_up()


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
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            # Taking out a row that is not yet in would corrupt the index.
            cursor.executemany(
                "INSERT INTO wording_text (wording_text, rowid, joined_tokens) "
                "SELECT 'delete', id, %s FROM wording_text_docsize WHERE id = %s",
                [(joined, pk) for pk, joined in wordings],
            )


def terms(text: str) -> list[str]:
    return _TERM.findall(" ".join(words.tokens(text)))


def parse(query: str) -> tuple[list[tuple[list[str], bool]], list[str]]:
    """The phrases to look up, each with whether it is exact, and what the index can't find.

    An unquoted word also finds longer ones that start with it. Links, mentions and emoji are not
    in the index.
    """
    phrases, literals = [], []
    for quoted, bare in _QUOTED_OR_NOT.findall(query):
        if found := terms(quoted or bare):
            phrases.append((found, bool(quoted) or len(found[-1]) < 3 or found[-1].isdigit()))
        elif (quoted or bare).strip():
            literals.append(quoted or bare)
    return phrases, literals


def matching(phrases: list[tuple[list[str], bool]]) -> RawSQL:
    """The ids of the wordings with all of these phrases. Terms hold only letters and digits."""
    if connection.vendor == "postgresql":
        query = " & ".join(
            f"({' <-> '.join(terms)}{'' if exact else ':*'})" for terms, exact in phrases
        )
        where = f"{_VECTOR.replace('%', '%%')} @@ to_tsquery('simple', %s)"
        return RawSQL(f"SELECT id FROM annotation_wording WHERE {where}", [query])
    catch_up()
    query = " ".join(f'"{" ".join(terms)}"{"" if exact else "*"}' for terms, exact in phrases)
    return RawSQL("SELECT rowid FROM wording_text WHERE wording_text MATCH %s", [query])
