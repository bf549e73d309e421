"""The file's layout, and reading one that anybody may have made.

    tocsin-backup.json    the manifest: the format, the migrations, the tables' columns, the files
    tables/NAME.jsonl     a row a line
    files/N/PATH          what the storage holds at PATH

It holds only values: no SQL, and no name that is used before it is checked.
"""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import orjson
from rest_framework import serializers

from annotation.reading.limits import MB
from jobs.problem import Problem
from keeping import schema

FORMAT = 1
MANIFEST = "tocsin-backup.json"
LONGEST_LINE = 32 * MB
# zipfile unpacks these a piece at a time. It would unpack a piece of bzip2 to any size.
_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


class _Table(serializers.Serializer):
    columns = serializers.ListField(child=serializers.CharField())
    rows = serializers.IntegerField(min_value=0)
    last_id = serializers.IntegerField(min_value=0, max_value=2**62)


class _Manifest(serializers.Serializer):
    made_at = serializers.DateTimeField()
    migrations = serializers.ListField(child=serializers.RegexField(r"^\w+\.\w+$"), min_length=1)
    tables = serializers.DictField(child=_Table())
    files = serializers.DictField(child=serializers.CharField(), help_text="Members, by path.")
    secret_key = serializers.CharField(allow_blank=True, max_length=1000, trim_whitespace=False)


class Archive:
    def __init__(self, path: Path, members: zipfile.ZipFile) -> None:
        self.path, self.members = path, members
        listed = members.infolist()
        if MANIFEST not in members.namelist():
            raise Problem(f"{path} is not a Tocsin backup. `tocsin backup` makes those.")
        if any(each.compress_type not in _PACKINGS or each.flag_bits & 1 for each in listed):
            raise self.damaged("it has been packed anew, or given a password")
        if sum(each.compress_size for each in listed) > path.stat().st_size or any(
            each.header_offset < 0 for each in listed
        ):
            raise self.damaged("its parts overlap")
        self.manifest = self._manifest()
        self.migrations = {(*each.split("."),) for each in self.manifest["migrations"]}
        schema.pending(self.migrations, str(path))
        wanted = [*map(table_member, self.manifest["tables"]), *self.manifest["files"].values()]
        if missing := set(wanted) - set(members.namelist()):
            raise self.damaged(f"{min(missing)!r} is missing")
        # zipfile gives no more of a member than it declares.
        self.unpacked_bytes = sum(members.getinfo(each).file_size for each in wanted)

    def damaged(self, cause: object) -> Problem:
        return _damaged(self.path, cause)

    def rows(self, table: str) -> Iterator[list[list[Any]]]:
        """In batches."""
        told, count = self.manifest["tables"][table], 0
        with self.members.open(table_member(table)) as file:
            while block := file.read(MB) + file.readline(LONGEST_LINE):
                if not block.endswith(b"\n"):
                    raise self.damaged(f"a row of {table} does not end")
                batch = orjson.loads(b"[%s]" % block[:-1].replace(b"\n", b","))
                count += len(batch)
                yield batch
        if count != told["rows"]:
            raise self.damaged(f"{table} has {count:,} of its {told['rows']:,} rows")

    def file(self, path: str) -> IO[bytes]:
        return self.members.open(self.manifest["files"][path])

    def _manifest(self) -> dict[str, Any]:
        with self.members.open(MANIFEST) as file:
            try:
                fields = orjson.loads(file.read(LONGEST_LINE))
                newer = fields["format"] > FORMAT
            except (ValueError, TypeError, KeyError):
                raise self.damaged("its manifest can't be read") from None
        if newer:
            raise schema.Newer(
                f"{self.path} is from a newer release of Tocsin. Upgrade Tocsin to use it. "
                "Nothing was changed."
            )
        manifest = _Manifest(data=fields)
        if not manifest.is_valid():
            raise self.damaged(f"its manifest has no usable {', '.join(manifest.errors)}")
        return dict(manifest.validated_data)


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    """Each member's checksum is tested as it is read, so damage may show anywhere in the block."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            raise Problem(f"{path} is not a Tocsin backup. `tocsin backup` makes those.")
        if not zipfile.is_zipfile(file):
            raise _damaged(path, "it is cut short")
        try:
            with zipfile.ZipFile(file) as members:
                yield Archive(path, members)
        except _UNREADABLE as error:
            raise _damaged(path, error) from error


def _damaged(path: Path, cause: object) -> Problem:
    line = "".join(filter(str.isprintable, str(cause).partition("\n")[0]))[:200].rstrip(".")
    return Problem(
        f"{path} is damaged ({line}). Nothing was changed. Copy it again, or use another backup."
    )
