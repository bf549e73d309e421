"""The files inside a file: unpacked as they are read, and decoded."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

import chardet

from annotation.reading import limits
from annotation.records import Fields
from jobs.problem import Problem

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_READ_IN_ARCHIVES = {".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", *WORKBOOKS}
_ZIP, _GZIP, OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
# What unpacking raises on a damaged archive.
DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, NotImplementedError)
_SAMPLE_BYTES = 2 * limits.MB


class Row(NamedTuple):
    number: int
    fields: Fields
    fault: str = ""  # why it could not be cut into fields
    envelope: Fields | None = None  # in JSON, what the object around the rows says


@dataclass
class Source:
    name: str
    opener: Callable[[], IO[bytes]]
    size: int  # unpacked, as far as is known
    most_bytes: int
    given_encoding: str = ""
    packed: bool = False  # one of the files in a zip
    workbook: bool = False
    bytes_read: int = 0

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def encoding(self) -> str:
        if self.given_encoding:
            return self.given_encoding
        with self.binary() as file:
            sample = file.read(_SAMPLE_BYTES)
        found = chardet.detect(
            sample,
            max_bytes=_SAMPLE_BYTES - 1,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            exclude_encodings=["utf-7"],
        )["encoding"]
        if not found:
            raise Problem("This is not text or a workbook. Save the posts as CSV, Excel or JSON.")
        return "utf-8" if found == "ascii" else found  # the sample is only its start

    @contextmanager
    def binary(self) -> Iterator[io.BufferedReader]:
        self.bytes_read = 0
        try:
            with self.opener() as file:
                yield io.BufferedReader(_Counted(file, self), 1 << 16)
        except DAMAGE as error:
            raise _damaged(error) from error

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        encoding = self.encoding
        try:
            with self.binary() as file:
                yield io.TextIOWrapper(file, encoding, newline="")
        except UnicodeError as error:
            raise Problem(
                f"Not all of this file is {encoding} text. Save it as UTF-8, or name its "
                "encoding (--encoding)."
            ) from error

    def head(self, characters: int) -> str:
        with self.text() as text:
            return text.read(characters)

    def lines(self) -> Iterator[str]:
        with self.text() as text:
            for number, line in enumerate(iter(partial(text.readline, limits.ROW_CHARACTERS), "")):
                if len(line) == limits.ROW_CHARACTERS:
                    raise Problem(f"Line {number + 1} {TOO_LONG}")
                if number > 5 * limits.ROWS:
                    raise Problem(TOO_MANY)
                yield line


TOO_LONG = f"has over {limits.ROW_CHARACTERS:,} characters, which is the most that a row may have."
TOO_MANY = f"A file may have {limits.ROWS:,} rows at most. Split it."


class _Counted(io.RawIOBase):
    def __init__(self, file: IO[bytes], source: Source) -> None:
        self.file, self.source = file, source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self.file.read(len(buffer))
        buffer[: len(chunk)] = chunk
        self.source.bytes_read += len(chunk)
        _check_unpacked(self.source.bytes_read, self.source.most_bytes)
        return len(chunk)


def unpack(
    path: Path, name: str, encoding: str, stack: ExitStack, also: Collection[str] = ()
) -> tuple[list[Source], list[str]]:
    """The sources in a file, and the names of what else its archive holds.

    `also` has further suffixes to read in an archive.
    """
    size = path.stat().st_size
    check_size(size)
    most = min(max(size * limits.UNPACKED_RATIO, 64 * limits.MB), limits.FILE_BYTES)
    whole = Source(name, lambda: path.open("rb"), size, most, encoding)
    with path.open("rb") as file:
        magic = file.read(4)
        if magic.startswith(_GZIP):
            file.seek(max(size - 4, 0))
            whole.size = int.from_bytes(file.read(), "little")  # gzip ends with the unpacked size
            whole.opener = partial(gzip.open, path)  # type: ignore[assignment]
    whole.workbook = magic == OLD_EXCEL or (magic[:2] == _GZIP and whole.suffix in WORKBOOKS)
    if magic != _ZIP:
        return [whole], []

    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except (*DAMAGE, UnicodeError) as error:
        raise _damaged(error) from error
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        whole.workbook = True
        return [whole], []
    if not all(each.filename and 0 <= each.header_offset < size for each in archive.infolist()):
        raise _damaged(zipfile.BadZipFile("its list of files is wrong"))
    files = [each for each in archive.infolist() if not each.is_dir()]
    wanted = [each for each in files if _is_read(PurePosixPath(each.filename.lower()), also)]
    if not wanted:
        raise Problem("This zip holds no CSV, Excel, JSON or text file.")
    if len(wanted) > limits.FILES_IN_ARCHIVE:
        raise Problem(f"A zip may hold {limits.FILES_IN_ARCHIVE:,} files of posts at most.")
    if any(each.flag_bits & 1 or each.compress_type not in (0, 8) for each in wanted):
        raise Problem("This zip has a password or an unusual compression. Unpack it first.")
    _check_unpacked(sum(each.file_size for each in wanted), most)
    sources = [
        Source(each.filename, partial(archive.open, each), each.file_size, most, encoding, True)
        for each in wanted
    ]
    for source in sources:
        source.workbook = source.suffix in WORKBOOKS
    read = set(wanted)
    return sources, [each.filename for each in files if each not in read]


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise Problem(f"A file may have {limits.FILE_BYTES // limits.GB} GB. Split it.")


def _is_read(name: PurePosixPath, also: Collection[str]) -> bool:
    aside = name.name.startswith((".", "readme", "license")) or "__macosx" in name.parts
    return name.suffix in {*_READ_IN_ARCHIVES, *also} and not aside


def _check_unpacked(size: int, most: int) -> None:
    if size > most:
        raise Problem(
            f"This unpacks to more than {most // limits.MB:,} MB, the most for an archive of its "
            "size. Unpack it yourself, and split it if need be."
        )


def _damaged(error: Exception) -> Problem:
    return Problem(f"This archive is damaged or cut short ({error}). Copy or download it again.")
