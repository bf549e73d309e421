"""Overwrites what a SQLite database's files still hold of deleted rows.

`secure_delete`, in the settings, zeroes a row as it goes. That leaves its words in the search
index until that is merged, its pages' earlier states in the log, and now and then a stray copy
from when it moved between pages, which only rewriting the file removes.
"""

import time
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from annotation.models import Annotation
from jobs import troubles
from jobs.problem import Problem
from jobs.runner import Report
from keeping.erasing import PAUSE

# Rewriting holds up every writer, so the larger of these sizes waits until nobody is labelling.
COMPACTED_AT_ONCE, COMPACTED_WHEN_QUIET = 100 << 20, 1 << 30
QUIET_AFTER = timedelta(minutes=15)
PAGES_MERGED = 500
PATIENCE = 30  # seconds
STILL_READ = (
    "The posts are deleted, but a backup or an export is still reading the database as it was, so "
    "its log could not be cleared. A worker tries again within the hour."
)


def scrub(report: Report, compact: bool = False) -> bool:
    """False if rewriting the file has to wait. With `compact` it is done whatever the size."""
    if connection.vendor != "sqlite":
        return True
    _merge_indexes(report)
    pages = _value("PRAGMA page_count") - _value("PRAGMA freelist_count")
    used = pages * _value("PRAGMA page_size")
    most = COMPACTED_WHEN_QUIET if _is_quiet() else COMPACTED_AT_ONCE
    if compact := compact or used <= min(most, troubles.free_bytes() / 3):
        report("Compacting the database", 0)
        _value("VACUUM")
    _empty_log(report)
    return compact or used > COMPACTED_WHEN_QUIET


def _is_quiet() -> bool:
    last = Annotation.objects.order_by("-pk").values_list("created_at", flat=True).first()
    return last is None or last < timezone.now() - QUIET_AFTER


def _merge_indexes(report: Report) -> None:
    with connection.cursor() as cursor:
        found = cursor.execute("SELECT name FROM sqlite_master WHERE sql LIKE '%USING fts5(%'")
        indexes = [connection.ops.quote_name(name) for [name] in found.fetchall()]
    for index in indexes:
        pages = -PAGES_MERGED  # a negative number begins a merge of all segments into one
        while True:
            report("Clearing the search index", 0)
            before = _value("SELECT total_changes()")
            _value(f"INSERT INTO {index} ({index}, rank) VALUES ('merge', {pages})")
            if _value("SELECT total_changes()") - before < 2:
                break
            pages = PAGES_MERGED
            time.sleep(PAUSE)


def _empty_log(report: Report) -> None:
    """SQLite keeps writers out while it waits for readers here, so each wait is short."""
    usual, deadline = _value("PRAGMA busy_timeout"), time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        report("Clearing the database's log", 0)
        _value("PRAGMA wal_checkpoint(PASSIVE)")
        _value("PRAGMA busy_timeout=100")
        try:
            if not _value("PRAGMA wal_checkpoint(TRUNCATE)"):
                return
        finally:
            _value(f"PRAGMA busy_timeout={usual}")
        time.sleep(5 * PAUSE)
    raise Problem(STILL_READ)


def _value(sql: str) -> int:
    with connection.cursor() as cursor:
        row = cursor.execute(sql).fetchone()
    return row[0] if row else 0
