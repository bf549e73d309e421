"""The steps that need Django, for the installation in the environment. Prints figures as JSON."""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.scale import NAME
from tocsin import cli


def main(step: str, *arguments: str) -> dict[str, Any]:
    cli.set_up()
    from annotation import projects
    from benchmarks.scale import furnishing

    project = projects.named(NAME)
    if step == "requests":
        from benchmarks.scale import walk

        return walk.measure(project, *arguments)
    if step == "commands":
        from benchmarks.scale import commands

        return commands.measure(*map(Path, arguments))
    totals: dict[str, float] = defaultdict(float)

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        totals[name] += time.perf_counter() - started
        print(f"{name}: {totals[name]:.1f} s so far", file=sys.stderr)

    furnishing.furnish(project, Path(*arguments), timed)
    return totals


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
