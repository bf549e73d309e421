"""Putting another database in the place of this one, whole or not at all."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from django.db import connection, transaction

from jobs.problem import Problem
from keeping import schema

PATIENCE = 1  # seconds, for a process that is just ending
IN_USE = (
    "Another program is using the database. Stop `tocsin serve`, every `tocsin worker` and any "
    "other command, then restore."
)
# Ours are this connection, and the one that holds `upgrading.lock`.
_OTHERS = """
    SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'client backend'
    AND pid <> pg_backend_pid()
    AND pid NOT IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted)"""


def sqlite_files(path: Path | None = None) -> list[Path]:
    """The database first, then those that SQLite keeps beside it."""
    name = path or connection.settings_dict["NAME"]
    return [Path(f"{name}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")]


def require_unused() -> None:
    """The database itself is asked, so that a server on any machine counts."""
    if connection.vendor == "sqlite":
        connection.close()
        with closing(sqlite3.connect(sqlite_files()[0], timeout=PATIENCE)) as alone:
            try:
                # Only the last connection may leave WAL mode. That also empties the log.
                alone.execute("PRAGMA journal_mode=DELETE")
            except sqlite3.DatabaseError as error:  # a damaged one is there to be replaced
                if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                    raise Problem(IN_USE) from error
        return
    with connection.cursor() as cursor:
        for pause in (0, PATIENCE):
            time.sleep(pause)
            if not cursor.execute(_OTHERS).fetchone():
                return
    raise Problem(IN_USE)


def replacement() -> AbstractContextManager[None]:
    """In the block the database is empty. If the block fails, it is as it was before."""
    return _another_file() if connection.vendor == "sqlite" else _one_transaction()


@contextmanager
def _another_file() -> Iterator[None]:
    path, *beside = sqlite_files()
    draft = path.with_name(f"{path.name}.restoring")
    _remove(sqlite_files(draft))  # as a restore that was killed leaves it
    try:
        with _connected_to(draft), connection.cursor() as cursor:
            draft.chmod(0o600)
            # Nothing in it has to outlast a crash until it is complete.
            cursor.execute("PRAGMA journal_mode=MEMORY")
            cursor.execute("PRAGMA synchronous=OFF")
            yield
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        require_unused()
        _remove(beside)
        draft.replace(path)
    finally:
        _remove(sqlite_files(draft))


@contextmanager
def _one_transaction() -> Iterator[None]:
    with transaction.atomic(), connection.cursor() as cursor:
        for table in [*schema.tables(schema.applied()), "django_migrations"]:
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE")
        yield


@contextmanager
def _connected_to(path: Path) -> Iterator[None]:
    connection.close()
    usual, connection.settings_dict["NAME"] = connection.settings_dict["NAME"], str(path)
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = usual


def _remove(paths: list[Path]) -> None:
    for each in paths:
        each.unlink(missing_ok=True)
