"""Files that can't be written front to back are built on disk, and then streamed."""

import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path


def built(build: Callable[[Path], None]) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory(prefix="tocsin-export-") as folder:
        path = Path(folder) / "export"
        build(path)
        with path.open("rb") as file:
            yield from iter(partial(file.read, 1 << 16), b"")


def zipped(pieces: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """A zip from pieces of named files, which may come in any mixture."""

    def build(path: Path) -> None:
        paths: dict[str, Path] = {}
        with ExitStack() as stack:
            files = {}
            for name, piece in pieces:
                if name not in files:
                    paths[name] = path.with_name(str(len(paths)))
                    files[name] = stack.enter_context(paths[name].open("wb"))
                files[name].write(piece)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            for name, spooled in paths.items():
                archive.write(spooled, name)

    return built(build)
