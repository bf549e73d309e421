"""A table as lines of JSON, a row each, which read the same from and into either database."""

import math
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

import orjson
from django.db import connection, models

from annotation import bulk

Table = type[models.Model]
Batches = Iterator[list[list[Any]]]
BATCH = 500
_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_NAIVE_UTC
_READERS: dict[str, Callable[[Any], Any]] = {
    "BinaryField": b64decode,
    "DateTimeField": lambda utc: utc.removesuffix("+00:00").replace("T", " "),
    "FloatField": float,
    "UUIDField": lambda text: UUID(text).hex,
}
_SEQUENCE = "pg_get_serial_sequence(%s, %s)::regclass"
# What each database has built on a table: how to drop each, and how to make it again.
_BUILT = {
    "sqlite": """
        SELECT 'DROP INDEX "' || name || '"', sql FROM sqlite_master
        WHERE type = 'index' AND tbl_name = %(table)s AND sql IS NOT NULL""",
    "postgresql": """
        SELECT 'ALTER TABLE ' || conrelid::regclass || ' DROP CONSTRAINT ' || quote_ident(conname),
            'ALTER TABLE ' || conrelid::regclass || ' ADD CONSTRAINT ' || quote_ident(conname)
            || ' ' || pg_get_constraintdef(oid)
        FROM pg_constraint WHERE contype = 'f' AND conrelid = %(table)s::regclass
        UNION ALL
        SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid) FROM pg_index
        WHERE indrelid = %(table)s::regclass AND NOT indisunique""",
}


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads see one moment, and writers go on. `atomic` would take SQLite's write lock."""
    isolation = "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ"
    _run(f"BEGIN {isolation}")
    try:
        yield
    finally:
        connection.rollback()


def columns(table: Table) -> list[str]:
    return [str(field.column) for field in _fields(table)]


def lines(table: Table) -> Iterator[list[bytes]]:
    quote, meta = connection.ops.quote_name, table._meta
    floats = [at for at, field in enumerate(_fields(table)) if _kind(field) == "FloatField"]
    with connection.chunked_cursor() as cursor:
        names, order = ", ".join(map(quote, columns(table))), quote(str(meta.pk.column))
        cursor.execute(f"SELECT {names} FROM {quote(meta.db_table)} ORDER BY {order}")
        while batch := cursor.fetchmany(BATCH):
            if not all(math.isfinite(row[at] or 0) for at in floats for row in batch):
                # JSON has no infinity.
                batch = [[repr(v) if isinstance(v, float) else v for v in row] for row in batch]
            yield [orjson.dumps(row, _in_base64, _OPTIONS) for row in batch]


def load(table: Table, names: list[str], batches: Batches) -> None:
    """In place of any rows that migrations have put there."""
    kinds = {field.column: _kind(field) for field in _fields(table)}
    readers = [(at, _READERS[kinds[n]]) for at, n in enumerate(names) if kinds[n] in _READERS]
    _run(f"DELETE FROM {connection.ops.quote_name(table._meta.db_table)}")
    for batch in batches:
        for at, read in readers:
            for row in batch:
                if row[at] is not None:
                    row[at] = read(row[at])
        bulk.insert(table, names, batch)


@contextmanager
def unindexed(tables: Iterable[str]) -> Iterator[None]:
    """Indexing and checking all rows at the end is several times quicker than doing each."""
    built = [each for name in tables for each in _run(_BUILT[connection.vendor], {"table": name})]
    for drop, _ in built:
        _run(drop)
    yield
    for _, make in built:
        _run(make)
    connection.check_constraints()


def last_id(table: Table) -> int:
    """Ids only grow, also past deleted rows: webhooks, briefings and search count on it."""
    meta = table._meta
    if not meta.auto_field:
        return 0
    if connection.vendor == "sqlite":
        found = _run("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [meta.db_table])
    else:
        found = _run(f"SELECT pg_sequence_last_value({_SEQUENCE})", [meta.db_table, meta.pk.column])
    return found[0][0] or 0


def count_on_from(table: Table, last: int) -> None:
    meta = table._meta
    if not (meta.auto_field and last):
        return
    if connection.vendor == "sqlite":
        _run("DELETE FROM sqlite_sequence WHERE name = %s", [meta.db_table])
        _run("INSERT INTO sqlite_sequence VALUES (%s, %s)", [meta.db_table, last])
    else:
        _run(f"SELECT setval({_SEQUENCE}, %s)", [meta.db_table, meta.pk.column, last])


def _fields(table: Table) -> list[Any]:
    return [field for field in table._meta.local_fields if field.concrete and not field.generated]


def _kind(field: Any) -> str:
    return _kind(field.target_field) if field.is_relation else field.get_internal_type()


def _in_base64(value: Any) -> str:
    return b64encode(value).decode()


def _run(sql: str, params: Any = None) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.description else []
