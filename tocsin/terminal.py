"""What commands share: their usual arguments, progress on stderr, and output."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any

import click
import orjson
from tqdm import tqdm

from annotation import projects
from jobs.problem import Problem
from jobs.runner import Report

INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)
_NUMBER = click.IntRange(1, 2**31 - 1)

number_argument = click.argument("number", type=_NUMBER)
project_argument = click.argument("project", callback=lambda ctx, param, name: projects.named(name))
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
version_option = click.option("--version", "number", type=_NUMBER, help="Default: the live model.")


@contextmanager
def progress() -> Iterator[Report]:
    """A bar on a terminal. In a log, a line for each stage."""
    layout = "{desc}: {percentage:3.0f}% {bar} {elapsed} spent, {remaining} left"
    with tqdm(total=1, bar_format=layout, disable=None, leave=False, smoothing=0) as bar:
        last_stage = ""

        def report(stage: str, share: float) -> None:
            nonlocal last_stage
            if not bar.disable:
                bar.set_description_str(stage, refresh=stage != last_stage)
                bar.update(min(share, 1) - bar.n)
            elif stage != last_stage:
                click.echo(stage, err=True)
            last_stage = stage

        yield report


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(
        orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z)
    )


def file_or_stdout(path: Path | None) -> AbstractContextManager[IO[bytes]]:
    return replacing(path) if path else nullcontext(sys.stdout.buffer)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise Problem(f"Can't write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
