"""The time on the wall and the processor's, which does not depend on what else the machine does."""

import os
import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Spent:
    wall: float = 0  # seconds
    cpu: float = 0


@contextmanager
def timing(postmaster: int = 0, backend: int = 0) -> Iterator[Spent]:
    """Counts this process, its children, a PostgreSQL backend, and those that end meanwhile."""

    def cpu() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = time.process_time() + children.ru_utime + children.ru_stime
        if backend:
            seconds += int(Path(f"/proc/{backend}/schedstat").read_text().split()[0]) / 1e9
        if postmaster:
            ended = Path(f"/proc/{postmaster}/stat").read_text().split()[15:17]
            seconds += sum(map(int, ended)) / os.sysconf("SC_CLK_TCK")
        return seconds

    spent, wall_before, cpu_before = Spent(), time.perf_counter(), cpu()
    yield spent
    spent.wall, spent.cpu = time.perf_counter() - wall_before, cpu() - cpu_before
