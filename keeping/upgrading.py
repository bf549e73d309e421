"""Bringing the database up to this release, which every command does first."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

from keeping import schema

KEPT = 3  # backups from before an upgrade
LOCK_KEY = 0x70C51  # any number that no other program locks in this database


@contextmanager
def lock() -> Iterator[None]:
    """Held while the database's tables are made anew or changed. Commands wait for it."""
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    # Machines that start together share the database, but no folder. Closing lets the lock go.
    with closing(connection.copy()) as own, own.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [LOCK_KEY])
        yield


def upgrade(tell: Callable[[str], object]) -> None:
    with lock():
        applied = schema.applied()
        if schema.pending(applied):
            if applied and connection.vendor == "sqlite":
                _back_up(applied, tell)
            call_command("migrate", verbosity=0, skip_checks=True)


def _back_up(applied: set[schema.Migration], tell: Callable[[str], object]) -> None:
    from keeping.backups import making  # most commands never need it

    if making.is_set_up(schema.tables(applied)):
        # Named for the state, so that an upgrade that keeps failing can't crowd out the last
        # backup that the old release can open.
        occasion = f"before-upgrade-{len(applied)}"
        earlier = sorted(making.folder().glob("before-upgrade-*"), key=lambda p: p.stat().st_mtime)
        path = making.new_path(occasion)
        tell(f"This release changes the database. Backing it up first, to {path}.")
        making.make(path)
        others = [each for each in earlier if not each.name.startswith(f"{occasion}-")]
        for each in set(earlier) - set(others[1 - KEPT :]):
            each.unlink()
