"""Putting a backup's files into the storage, in a way that can be taken back."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from hashlib import file_digest
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from jobs import storage
from keeping import files, schema
from keeping.backups.archive import Archive


def check(backup: Archive, tables: schema.Tables) -> None:
    """Rows hold paths too, and Tocsin later writes and deletes what those name."""
    named, held = {each.path for each in files.named(tables)}, backup.manifest["files"]
    for path in sorted({*named, *held}):
        if not files.is_plain(path):
            raise backup.damaged(f"it names a file outside the data folder, {path!r}")
    folders = tuple(each for each in named if each.endswith("/"))
    for path in held:
        if path.endswith("/") or not (path in named or path.startswith(folders)):
            raise backup.damaged(f"nothing in it uses the file {path!r}")
        if path.endswith(".onnx") and _reaches_outside(backup, path):
            raise backup.damaged(f"the network in {path!r} is not one that Tocsin writes")


@contextmanager
def revocably(backup: Archive) -> Iterator[Callable[[str], None]]:
    """Gives a function that stores one file. If the block fails, the storage is as it was."""
    with tempfile.TemporaryDirectory(dir=settings.HOME) as aside, ExitStack() as undo:

        def put(path: str) -> None:
            if default_storage.exists(path):
                with default_storage.open(path) as ours, backup.file(path) as theirs:
                    if _digest(ours) == _digest(theirs):  # as a model of the same name always is
                        return
                    ours.seek(0)
                    with tempfile.NamedTemporaryFile(dir=aside, delete=False) as kept:
                        shutil.copyfileobj(ours, kept)
                undo.callback(_put_back, path, Path(kept.name))
            undo.callback(storage.delete, path)
            with backup.file(path) as theirs:
                storage.save(path, File(theirs))

        yield put
        undo.pop_all()


def _reaches_outside(backup: Archive, path: str) -> bool:
    """An ONNX graph is arithmetic, except where it names a file or a library to load."""
    import onnx
    from google.protobuf.message import DecodeError, Message

    def reaches(part: Any) -> bool:
        if isinstance(part, onnx.TensorProto):
            return bool(part.external_data or part.data_location)
        if isinstance(part, onnx.NodeProto) and part.op_type == "EPContext":
            return True
        inner = (value for field, value in part.ListFields() if field.message_type)
        return any(
            reaches(each)
            for value in inner
            for each in ([value] if isinstance(value, Message) else value)
        )

    with backup.file(path) as file:
        try:
            return reaches(onnx.load_model_from_string(file.read(onnx.checker.MAXIMUM_PROTOBUF)))
        except DecodeError:
            return True


def _digest(file: Any) -> bytes:
    return file_digest(file, "sha256").digest()


def _put_back(path: str, kept: Path) -> None:
    with kept.open("rb") as file:
        storage.save(path, File(file))
