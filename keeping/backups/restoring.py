"""Restoring a backup: at the migrations that it was made with, and then on to this release's."""

import shutil
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection, transaction
from django.template.defaultfilters import filesizeformat

from jobs import storage, troubles
from jobs.problem import Problem
from jobs.runner import Report, silent
from keeping import files, schema, upgrading
from keeping.backups import archive, databases, making, resuming, rows, unpacking
from keeping.backups.archive import Archive

_BAD_VALUES = (ValueError, TypeError, LookupError, AttributeError, OverflowError)


@dataclass(frozen=True)
class Restored:
    made_at: datetime
    projects: int
    posts: int
    copy: Path | None  # of what was here before


@storage.explained()
def restore(path: Path, replace: bool = False, report: Report = silent) -> Restored:
    with archive.opened(path) as backup, upgrading.lock():
        tables = _tables(backup)
        databases.require_unused()
        _require_room(backup)
        copy, old_files = _keep_what_is_here(replace, report)
        with ExitStack() as stack:  # left in reverse: the database's commit decides for the rest
            if key := backup.manifest["secret_key"]:
                key_file = stack.enter_context(making.private_file(making.secret_key_file()))
                key_file.write(key.encode())
                key_file.flush()
            put = stack.enter_context(unpacking.revocably(backup))
            stack.enter_context(databases.replacement())
            _load(backup, tables, report)
            for done, name in enumerate(backup.manifest["files"]):
                report("Restoring models and uploads", done / len(backup.manifest["files"]))
                put(name)
            call_command("migrate", verbosity=0, skip_checks=True)
            resuming.check_encoders()
            resuming.resume()
        for name in old_files - backup.manifest["files"].keys():
            storage.delete(name)
    counts = [backup.manifest["tables"][f"annotation_{n}"]["rows"] for n in ("project", "post")]
    return Restored(backup.manifest["made_at"], counts[0], counts[1], copy)


def _tables(backup: Archive) -> schema.Tables:
    """Names in SQL come from our own migrations. The backup's only have to agree."""
    tables = schema.tables(backup.migrations)
    ours = {name: sorted(rows.columns(table)) for name, table in tables.items()}
    theirs = {name: sorted(told["columns"]) for name, told in backup.manifest["tables"].items()}
    if ours != theirs or not making.is_set_up(tables):
        raise backup.damaged("its tables are not the ones that its migrations make")
    return tables


def _require_room(backup: Archive) -> None:
    """Also what stops a small file that unpacks without end."""
    if backup.unpacked_bytes > (free := troubles.free_bytes()):
        raise Problem(
            f"{backup.path} unpacks to {filesizeformat(backup.unpacked_bytes)}, and the disk of "
            f"{settings.HOME} has {filesizeformat(free)} free. Nothing was changed."
        )


def _keep_what_is_here(replace: bool, report: Report) -> tuple[Path | None, set[str]]:
    """The copy, if there is anything to lose, and the stored files that the copy holds."""
    refusal = Problem(
        "There is data here already. Give --replace to put the backup in its place: a copy of it "
        f"is then kept in {making.folder()}."
    )
    try:
        migrations = schema.applied()
        schema.pending(migrations)
        tables = schema.tables(migrations)
        if not making.is_set_up(tables) or not (
            tables["annotation_project"]._base_manager.exists()
            or tables["auth_user"]._base_manager.count() > 1
        ):
            return None, set()
        if not replace:
            raise refusal
        made = making.make(
            making.new_path("before-restore"), lambda _, n: report("Keeping a copy", n)
        )
        return made.path, {name for each in files.named(tables) for name in each.stored()}
    except (schema.Newer, DatabaseError) as error:
        if connection.vendor != "sqlite" or troubles.disk_is_full(error):
            raise
        if not replace:
            raise refusal from error
    # Damaged, or from a newer release: these are the days for a restore. It is kept as it is.
    connection.close()
    copy = making.new_path("before-restore", suffix=".sqlite3")
    for ours, kept in zip(databases.sqlite_files(), databases.sqlite_files(copy), strict=True):
        if ours.exists():
            with ours.open("rb") as source, making.private_file(kept) as target:
                shutil.copyfileobj(source, target)
    return copy, set()


def _load(backup: Archive, tables: schema.Tables, report: Report) -> None:
    told = backup.manifest["tables"]
    total, done = sum(each["rows"] for each in told.values()) + 1, 0

    def counted(name: str) -> rows.Batches:
        nonlocal done
        for batch in backup.rows(name):
            yield batch
            done += len(batch)
            report("Restoring the database", done / total)

    schema.build(backup.migrations)
    try:
        with connection.constraint_checks_disabled(), transaction.atomic(), rows.unindexed(tables):
            for name, table in tables.items():
                rows.load(table, told[name]["columns"], counted(name))
                rows.count_on_from(table, told[name]["last_id"])
            report("Indexing", 0)
        unpacking.check(backup, tables)
    except (OperationalError, psycopg.OperationalError):
        raise  # this machine's trouble
    except (DatabaseError, psycopg.Error, *_BAD_VALUES) as error:
        raise backup.damaged(error) from error
