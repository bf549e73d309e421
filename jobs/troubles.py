"""Failures that are the machine's and no bug, in words that say what to do."""

import errno
import shutil
import sqlite3

from django.conf import settings
from django.db import OperationalError

NO_ROOM = 1 << 20  # with fewer bytes free, a write that fails has failed for that reason
FULL = (
    "The disk is full, so this was not saved. What was saved before is safe. "
    "Free some space on the machine that runs Tocsin, then try again."
)
_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_POSTGRESQL_FULL = "53100"


def free_bytes() -> int:
    return shutil.disk_usage(settings.HOME).free


def disk_is_full(error: BaseException | None) -> bool:
    """Whether that is behind this error. Libraries wrap it, and cleaning up may fail in turn."""
    while error:
        if (
            getattr(error, "errno", None) in _FULL_ERRNOS
            or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            or getattr(error, "sqlstate", None) == _POSTGRESQL_FULL
            or "(os error 28)" in str(error)  # from the libraries that are written in Rust
            # SQLite and torch often say no more than that a write failed.
            or (isinstance(error, OperationalError | RuntimeError) and free_bytes() < NO_ROOM)
        ):
            return True
        error = error.__cause__ or error.__context__
    return False
