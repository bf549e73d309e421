"""The files that all machines share, such as models and uploads, which Django's storage holds.

A name is `AREA/ENTRY`, a file or a folder, and what is stored under it never changes. Readers need
a path. A storage that is a folder gives its own, and a bucket's files are copied into a cache.
"""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils import timezone
from filelock import BaseFileLock, FileLock, Timeout

from jobs.problem import Problem

ABANDONED_AFTER = timedelta(days=7)
_PARTIAL = ".part"


@contextmanager
def explained() -> Iterator[None]:
    """Turns a bucket's failures into a Problem."""
    try:
        yield
    except Exception as error:
        # Told by their module, as these libraries are an optional extra.
        if type(error).__module__.startswith(("boto", "s3transfer")):
            cause = str(error).splitlines()[0]
            raise Problem(f"The bucket in TOCSIN_FILES can't be used: {cause}") from error
        raise


@explained()
def save(name: str, file: File) -> None:
    """Store a file under exactly this name. Name it in the database only afterwards."""
    default_storage.delete(name)  # what a killed process had begun
    default_storage.save(name, file)
    if _is_folder():
        _flush(_path(name))


@contextmanager
def draft(name: str) -> Iterator[Path]:
    """An empty folder to fill and then `publish`. Until then, only this machine can read it."""
    with nullcontext() if _is_folder() else _lock(name):
        _path(name).mkdir(parents=True)
        yield _path(name)


@explained()
def publish(name: str) -> None:
    """Make a draft outlast this machine. Name it in the database only afterwards."""
    for path in _path(name).iterdir():
        if path.is_file() and _is_folder():
            _flush(path)
        elif path.is_file():
            with path.open("rb") as file:
                default_storage.save(f"{name}/{path.name}", File(file))


@explained()
def local_file(name: str) -> Path:
    path = _path(name)
    try:
        size = default_storage.size(name)
    except FileNotFoundError:
        raise _missing(name) from None
    if not _is_folder():
        with _lock(name):
            if not (path.exists() and path.stat().st_size == size):
                partial = Path(f"{path}{_PARTIAL}")
                _download(name, partial)
                partial.replace(path)
    return path


@explained()
def local_folder(name: str) -> Path:
    path = _path(name)
    if not (_is_folder() or path.exists()):
        drop_stale_copies()  # which makes room, also where only commands are run
        with _lock(name):
            if not path.exists() and (inside := list(walk(name))):
                partial = Path(f"{path}{_PARTIAL}")
                for each in inside:
                    _download(each, partial / PurePosixPath(each).relative_to(name))
                partial.rename(path)
    if not path.exists():
        raise _missing(name)
    return path


def walk(folder: str) -> Iterator[str]:
    """The names of all the files under a folder, if there is one."""
    folders, files = _listed(folder)
    yield from (str(PurePosixPath(folder, each)) for each in files)
    for each in folders:
        yield from walk(str(PurePosixPath(folder, each)))


@explained()
def delete(name: str) -> None:
    """A file or a whole folder. Other machines drop their copies within a minute."""
    _remove(_path(name))
    if not _is_folder():
        for each in [name, *walk(name)]:
            default_storage.delete(each)


@explained()
def delete_abandoned(area: str, in_use: Collection[str]) -> None:
    """A process that is killed after storing something never names it in the database."""
    folders, files = _listed(area)
    for name in {f"{area}/{each}" for each in folders + files}.difference(in_use):
        # A bucket has no folders, and so only the files inside have a time.
        dated = [name] if _is_folder() else list(walk(name)) or [name]
        with suppress(FileNotFoundError):
            changed = max(map(default_storage.get_modified_time, dated))
            if changed < timezone.now() - ABANDONED_AFTER:
                delete(name)


@explained()
def drop_stale_copies() -> None:
    """Remove from this machine's cache what has been deleted, or was never finished."""
    for path in list(_cache().glob("*/*")):
        name = f"{path.parent.name}/{path.name}"
        with suppress(Timeout), _lock(name).acquire(blocking=False):
            if _is_folder() or not ((inside := set(walk(name))) or default_storage.exists(name)):
                _remove(path)
            elif inside:
                for each in set(path.glob("*")).difference(map(_path, inside)):
                    _remove(each)
    for lock in _cache().glob("*.lock"):
        with suppress(OSError):
            if lock.stat().st_mtime < (timezone.now() - ABANDONED_AFTER).timestamp():
                lock.unlink()


def _is_folder() -> bool:
    return isinstance(default_storage, FileSystemStorage)


def _cache() -> Path:
    return settings.HOME / "cache"


def _path(name: str) -> Path:
    """Refuses a name that leads outside its area, as one from a stranger's backup might."""
    if len(PurePosixPath(name).parts) < 2 or ".." in PurePosixPath(name).parts:
        raise ValueError(f"{name!r} names no entry of the storage.")
    return Path((default_storage if _is_folder() else FileSystemStorage(_cache())).path(name))


def _lock(name: str) -> BaseFileLock:
    """Held while an entry of the cache is written, and let go even by a process that is killed."""
    entry = "-".join(PurePosixPath(name).parts[:2]).removesuffix(_PARTIAL)
    _cache().mkdir(exist_ok=True)
    return FileLock(_cache() / f"{entry}.lock")


def _listed(folder: str) -> tuple[list[str], list[str]]:
    try:
        return default_storage.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return [], []


def _download(name: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with default_storage.open(name) as stored, path.open("wb") as copy:
        shutil.copyfileobj(stored, copy)


def _flush(path: Path) -> None:
    """Or a power cut could leave the database naming an empty file."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _missing(name: str) -> Problem:
    return Problem(
        f"The file {name} is gone from Tocsin's storage. With several machines, give all of them "
        "the same TOCSIN_FILES."
    )
