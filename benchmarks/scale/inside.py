"""The steps that need Django, for the installation in the environment. Prints figures as JSON."""

import json
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.scale import NAME, clocks
from tocsin import cli


def main(step: str, *arguments: str) -> dict[str, Any]:
    cli.set_up()
    from annotation import projects
    from benchmarks.scale import furnishing

    project = projects.named(NAME)
    if step == "requests":
        from benchmarks.scale import walk

        return walk.measure(project, int(os.environ["POSTMASTER"]), *arguments)
    totals: dict[str, Counter[str]] = defaultdict(Counter)

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        with clocks.timing() as spent:
            yield
        print(f"{name}: CPU {spent.cpu:.1f} s", file=sys.stderr)
        totals[name].update(vars(spent))

    furnishing.furnish(project, Path(*arguments), timed)
    return totals


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
