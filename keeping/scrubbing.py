"""Overwrites what a SQLite database's files still hold of deleted rows.

`secure_delete`, in the settings, zeroes a row as it goes. That leaves its words in the search
index until that is merged, its pages' earlier states in the log, and any stray copy from when it
moved between pages.
"""

import time

from django.db import connection

from jobs import troubles
from jobs.problem import Problem
from jobs.runner import Report
from keeping.erasing import PAUSE

# Rewriting the whole file holds up every writer, which at this size is for about a second.
COMPACTED_UP_TO = 100 << 20
PAGES_MERGED = 500
PATIENCE = 30  # seconds
STILL_READ = (
    "The posts are deleted, but a backup or an export is still reading the database as it was, so "
    "its log could not be cleared. A worker tries again within the hour."
)


def scrub(report: Report, compact: bool = False) -> None:
    """With `compact`, the file is rewritten however large it is."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:

        def value(sql: str) -> int:
            return cursor.execute(sql).fetchone()[0]

        indexes = cursor.execute("SELECT name FROM sqlite_master WHERE sql LIKE '%USING fts5(%'")
        for [name] in indexes.fetchall():
            index, pages = connection.ops.quote_name(name), -PAGES_MERGED  # negative: all into one
            while True:
                report("Clearing the search index", 0)
                before = value("SELECT total_changes()")
                cursor.execute(f"INSERT INTO {index} ({index}, rank) VALUES ('merge', {pages})")
                if value("SELECT total_changes()") - before < 2:
                    break
                pages = PAGES_MERGED
                time.sleep(PAUSE)

        used = value("PRAGMA page_size") * (
            value("PRAGMA page_count") - value("PRAGMA freelist_count")
        )
        if compact or used <= min(COMPACTED_UP_TO, troubles.free_bytes() / 3):
            report("Compacting the database", 0)
            cursor.execute("VACUUM")

        # It keeps writers out while it waits for readers, so it must not wait for long at a time.
        usual, deadline = value("PRAGMA busy_timeout"), time.monotonic() + PATIENCE
        while True:
            report("Clearing the database's log", 0)
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")
            cursor.execute("PRAGMA busy_timeout=100")
            try:
                if not value("PRAGMA wal_checkpoint(TRUNCATE)"):
                    return
            finally:
                cursor.execute(f"PRAGMA busy_timeout={usual}")
            if time.monotonic() > deadline:
                raise Problem(STILL_READ)
            time.sleep(5 * PAUSE)
