"""Making a backup while people work."""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO, Any

import orjson
from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone

from jobs import storage
from jobs.problem import Problem
from jobs.runner import Report, silent
from keeping import files, schema
from keeping.backups import archive, rows

# The tables that say which files there are. A database without them has never been used.
_NEEDED = {"jobs_job", "annotation_project", "learning_modelversion", "monitoring_source"}


@dataclass(frozen=True)
class Made:
    path: Path
    projects: int
    posts: int
    missing: list[str]  # files that rows name, and that the storage does not have


def folder() -> Path:
    """Where Tocsin puts the backups that it makes unasked."""
    return settings.HOME / "backups"


def new_path(occasion: str, within: Path | None = None, suffix: str = ".zip") -> Path:
    within = within or folder()
    within.mkdir(mode=0o700, exist_ok=True)
    stem = f"{occasion}-{timezone.now():%Y-%m-%d-%H%M%S}"
    paths = (within / f"{stem}{f'-{turn}' if turn else ''}{suffix}" for turn in count())
    return next(each for each in paths if not each.exists())


def secret_key_file() -> Path:
    return settings.HOME / "secret-key"


def is_set_up(tables: schema.Tables) -> bool:
    return tables.keys() >= _NEEDED


@storage.explained()
def make(path: Path, report: Report = silent) -> Made:
    """Of the database as it is, which may be behind this release."""
    if path.exists() and (not path.is_file() or path.resolve().parent == settings.HOME):
        raise Problem(f"{path} can't be replaced by a backup. Choose another name.")
    migrations = schema.applied()
    schema.pending(migrations)
    tables = schema.tables(migrations)
    if not is_set_up(tables):
        raise Problem(f"There is nothing to back up in {settings.HOME}. Is TOCSIN_HOME right?")
    with (
        private_file(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as members,
        _snapshot_with_files(members, tables, report) as copied,
    ):
        manifest: dict[str, Any] = {
            "format": archive.FORMAT,
            "made_at": timezone.now(),
            "migrations": sorted(map(".".join, migrations)),
            "tables": _write_tables(members, tables, report),
            "files": {name: member for each in copied.values() for name, member in each.items()},
            "secret_key": _kept_secret_key(),
        }
        members.writestr(archive.MANIFEST, orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
    counts = (manifest["tables"][f"annotation_{each}"]["rows"] for each in ("project", "post"))
    lacking = (each.path for each, held in copied.items() if not held)
    missing = [each for each in lacking if not each.startswith("replays/")]  # which end that way
    return Made(path, next(counts), next(counts), sorted(missing))


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """One that only its owner can read, and that takes the place of `path` once it is on disk."""
    try:
        handle, draft = tempfile.mkstemp(".part", f".{path.name}.", path.parent)
    except OSError as error:
        raise Problem(f"Can't write {path}: {error.strerror}.") from error
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def _snapshot_with_files(
    members: zipfile.ZipFile, tables: schema.Tables, report: Report
) -> Iterator[dict[files.Named, dict[str, str]]]:
    """A snapshot all of whose files have been copied, with the member that holds each.

    Files have no snapshot: a training may go live and prune a version at any moment. But a file is
    whole before a row names it, and stays until none does. So one that rows named both before and
    after it was copied is whole in the copy.
    """
    copied: dict[files.Named, dict[str, str]] = {}
    while True:
        with rows.snapshot():
            named = files.named(tables)
            if named <= copied.keys():
                yield {each: copied[each] for each in named}
                return
        new = named - copied.keys()
        for done, each in enumerate(new):
            report("Copying models and uploads", done / len(new))
            copied[each] = dict(_copy(members, each, f"files/{len(copied)}/"))


def _copy(members: zipfile.ZipFile, named: files.Named, under: str) -> Iterator[tuple[str, str]]:
    for name in named.stored():
        unpacked = zipfile.ZipInfo(under + name)  # weights hardly pack
        with suppress(FileNotFoundError), default_storage.open(name) as stored:
            with members.open(unpacked, "w", force_zip64=True) as member:
                shutil.copyfileobj(stored, member)
            yield name, unpacked.filename


def _write_tables(
    members: zipfile.ZipFile, tables: schema.Tables, report: Report
) -> dict[str, Any]:
    counts = {name: table._base_manager.count() for name, table in tables.items()}
    total, done = sum(counts.values()), 0
    for name, table in tables.items():
        with members.open(archive.table_member(name), "w", force_zip64=True) as member:
            for lines in rows.lines(table):
                if max(map(len, lines)) > archive.LONGEST_LINE:
                    raise Problem(f"A row of {name} is too large for a backup to be restored.")
                member.write(b"".join(lines))
                done += len(lines)
                report("Copying the database", done / total)
    return {
        name: {"columns": rows.columns(table), "rows": counts[name], "last_id": rows.last_id(table)}
        for name, table in tables.items()
    }


def _kept_secret_key() -> str:
    """Sign-ins and pseudonyms rest on it. One that the operator sets is theirs to keep."""
    kept = secret_key_file().read_text() if secret_key_file().exists() else ""
    return kept if kept == settings.SECRET_KEY else ""
