"""Encoders as one file, for a machine with no internet. It is a slice of Hugging Face's cache."""

import re
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from huggingface_hub import constants

from jobs.problem import Problem

_DATA = (".json", ".txt", ".codes", ".model", ".safetensors")
_MEMBER = re.compile(r"models--([\w.-]+)/(?:refs/main|snapshots/[0-9a-f]{40}/[\w-][\w.-]*)")


def pack(snapshots: Iterable[Path], file: IO[bytes]) -> None:
    """`snapshots` are encoders' folders in the cache."""
    with zipfile.ZipFile(file, "w") as archive:
        for snapshot in snapshots:
            repository = snapshot.parent.parent.name
            for path in sorted(snapshot.iterdir()):
                if path.suffix in _DATA:
                    archive.write(path, f"{repository}/snapshots/{snapshot.name}/{path.name}")
            # Last, so that an unpacking that is cut short leaves no encoder that looks whole.
            archive.writestr(f"{repository}/refs/main", snapshot.name)


def unpack(file: IO[bytes]) -> list[str]:
    """Put the file's encoders into this machine's cache, and return their names."""
    cache = Path(constants.HF_HUB_CACHE)
    try:
        with zipfile.ZipFile(file) as archive:
            members = {name: _MEMBER.fullmatch(name) for name in archive.namelist()}
            if not members or not all(
                match and name.endswith((*_DATA, "/refs/main")) for name, match in members.items()
            ):
                raise zipfile.BadZipFile("it holds other files")
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged} is damaged")
            for name in members:
                (cache / name).unlink(missing_ok=True)  # it may link to a file that others share
                archive.extract(name, cache)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise Problem(
            f"This is not a whole file of encoders ({error}). "
            "Make one with `tocsin encoders export`."
        ) from error
    return sorted({match[1].replace("--", "/") for match in members.values() if match})
