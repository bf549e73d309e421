"""What commands share: the PROJECT argument, progress on stderr and JSON on stdout."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import click
import orjson
from tqdm import tqdm

from annotation import projects
from jobs.problem import Problem
from jobs.runner import Report

project_argument = click.argument("project", callback=lambda ctx, param, name: projects.named(name))
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
version_option = click.option(
    "--version", "number", type=click.IntRange(1, 2**31 - 1), help="Default: the live model."
)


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
