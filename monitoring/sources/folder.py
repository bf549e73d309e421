"""A watched folder. Its files are only ever read: never moved, changed or deleted."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from pathlib import Path

from django.conf import settings

from annotation.reading.reader import Reader
from annotation.reading.sources import WORKBOOKS, check_size
from annotation.records import Record
from jobs.english import counted
from jobs.problem import Problem
from monitoring.hosts import NotAllowed
from monitoring.models.sources import Seen, Source
from monitoring.sources import files, labels
from monitoring.sources.haul import MOST_POSTS, Haul, digest, recall

SECONDS = 2  # between looks, and for which a file must have kept still
# A text that stops within a line may be a copy that has stalled.
SECONDS_IF_UNENDED = 30
_UNFINISHED = (".part", ".partial", ".tmp", ".crdownload", ".download", ".filepart", ".swp", "~")
_NOT_POSTS = ("desktop.ini", "thumbs.db")
# These formats show by themselves whether they are whole.
_CLOSED = (".json", ".zip", ".gz", *WORKBOOKS)


def allowed(address: str) -> Path:
    """The folder, with its links followed, if it is one that the operator lists or inside one."""
    if not (address.isprintable() and Path(address).is_absolute()):
        raise Problem("Give the folder's whole path on the server, as in /srv/tocsin/inbox.")
    path = Path(os.path.realpath(address))
    roots = (os.path.realpath(Path(each).expanduser()) for each in settings.SOURCE_FOLDERS)
    if not any(map(path.is_relative_to, roots)):
        raise NotAllowed(
            f"This server may not watch {address}. Ask whoever runs Tocsin to add it to "
            "TOCSIN_SOURCE_FOLDERS and restart it."
        )
    return path


def prepare(source: Source) -> None:
    folder = allowed(source.address)
    _stamps(folder)
    source.address, source.name = str(folder), folder.name or str(folder)


def read(source: Source) -> Generator[Haul, None, None]:
    """The cursor has each unread file's stamp, and since when it has had that one."""
    folder, now = allowed(source.address), time.time()
    stamps = _stamps(folder)
    known = recall(source, map(digest, stamps))
    waiting, still = {}, []
    for name, stamp in stamps.items():
        key = digest(name)
        if known[key].state.get("stamp") != stamp:
            before, since = source.cursor.get(key, (None, now))
            waiting[key] = stamp, since if before == stamp else now
            if before == stamp and now - since >= _patience(folder / name):
                still.append(name)
    for name in still:
        for haul in _read_file(source, folder / name, stamps[name], known[digest(name)]):
            haul.cursor, haul.behind = waiting, _left(len(waiting))
            yield haul
        waiting = {key: each for key, each in waiting.items() if key != digest(name)}
    yield Haul(waiting, SECONDS, behind=_left(len(waiting)))


def _left(count: int) -> str:
    return f"{counted(count, 'file')} to read" if count else ""


def _stamps(folder: Path) -> dict[str, list[int]]:
    """Each file's time and size, the oldest first. A link could lead out of the folder."""
    try:
        with os.scandir(folder) as entries:
            found = {
                each.name: _stamp(each.stat(follow_symlinks=False))
                for each in entries
                if each.is_file(follow_symlinks=False) and _may_hold_posts(each.name.lower())
            }
    except OSError as error:
        raise Problem(f"Can't read the folder {folder}: {error.strerror}.") from error
    filled = [(name, stamp) for name, stamp in found.items() if stamp[1]]
    return dict(sorted(filled, key=lambda each: each[::-1]))


def _stamp(status: os.stat_result) -> list[int]:
    return [status.st_mtime_ns, status.st_size]


def _may_hold_posts(name: str) -> bool:
    return not (name.startswith((".", "~")) or name.endswith(_UNFINISHED) or name in _NOT_POSTS)


def _patience(path: Path) -> float:
    try:
        with path.open("rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - 2, 0))
            ended = path.suffix.lower() in _CLOSED or b"\n" in file.read()
    except OSError:
        return SECONDS  # reading it will say what is wrong
    return SECONDS if ended else SECONDS_IF_UNENDED


def _read_file(source: Source, path: Path, stamp: list[int], seen: Seen) -> Iterator[Haul]:
    """A file that can't be read is told of once, and tried again when it changes."""
    done = Haul({}, seen=[seen])
    try:
        check_size(stamp[1])
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "copy")  # which can't change between checking and storing
            with path.open("rb") as original, copy.open("wb") as target:
                shutil.copyfileobj(original, target)
                if _stamp(os.fstat(original.fileno())) != stamp:
                    return
            name = os.fsencode(path.name).decode(errors="replace")
            try:
                yield from _read_copy(source, copy, name, seen, done)
            except Problem as problem:
                # A plea for help must not be lost to a doubtful date or an odd priority.
                try:
                    yield from _read_copy(source, copy, name, seen, done, bare=True)
                except Problem:
                    raise problem from None
                done.notices.append(
                    f"{name} is stored without its times, labels and priorities. {problem}"
                )
    except Problem as problem:
        done.refuse(str(problem) if path.name in str(problem) else f"{path.name}: {problem}")
    except OSError as error:
        # It may be locked by whoever is writing it, which changes nothing that could be seen.
        if seen.state.get("unreadable") != stamp:
            seen.state["unreadable"] = stamp
            done.refuse(f"Can't read {path.name}: {error.strerror}.")
            yield done
        return
    seen.state["stamp"] = stamp
    yield done


def _read_copy(
    source: Source, copy: Path, name: str, seen: Seen, done: Haul, bare: bool = False
) -> Iterator[Haul]:
    with files.reader(source, copy, name, bare) as reader:
        [content] = recall(source, [digest("content", reader.digest)]).values()
        if not content.pk:
            report = reader.check().report
            yield from _hauls(source, reader, seen)
            files.note_refusals(done, reader.name, report, seen.state.get("refused", 0))
            seen.state["refused"] = report.refused
            done.seen.append(content)


def _hauls(source: Source, reader: Reader, seen: Seen) -> Iterator[Haul]:
    """Goes on after the posts that were taken before a restart, or before the file grew."""
    records, taken, trail = files.records(reader), seen.state.get("taken", 0), hashlib.blake2b()

    def follow(passed: Iterable[Record]) -> str:
        for each in passed:
            trail.update(digest(each.id, each.text, each.answers).encode())
        return trail.hexdigest()

    if taken and follow(islice(records, taken)) != seen.state["trail"]:
        records, taken, trail = files.records(reader), 0, hashlib.blake2b()
        seen.state["refused"] = 0
    while some := list(islice(records, MOST_POSTS)):
        taken += len(some)
        seen.state |= {"taken": taken, "trail": follow(some)}
        haul = Haul({}, seen=[seen])
        haul.posts += map(labels.Check(source.project, haul.report.note), some)
        yield haul
