"""One installation for each database and size, kept in a folder with what was measured there."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psycopg

from tests import services
from tests.installation import ROOT, Installation

DATABASES = ("sqlite", "postgresql")


class Site(Installation):
    def __init__(self, kept: Path, size: int, cluster: str = "") -> None:
        self.size, self.cluster, self.database = size, cluster, DATABASES[bool(cluster)]
        self.url = cluster and f"{cluster.rpartition('/')[0]}/posts{size}"
        super().__init__(kept / f"{self.database}-{size}", DATABASE_URL=self.url)
        self.backup = kept / f"backup-{size}.zip"
        if not (home := self.folder / "home").exists():
            home.mkdir(parents=True)
            (kept / "encoders").mkdir(exist_ok=True)
            (home / "encoders").symlink_to(kept / "encoders")

    def __str__(self) -> str:
        return f"{self.database}, {self.size:,}"

    def sql(self, statement: str, url: str = "") -> None:
        with psycopg.connect(url or self.url, autocommit=True) as connection:
            connection.execute(statement)

    def inside(self, *arguments: object) -> dict[str, Any]:
        """What `benchmarks.scale.inside` measures, with Django set up for this installation."""
        command = [sys.executable, "-m", "benchmarks.scale.inside", *map(str, arguments)]
        return json.loads(subprocess.check_output(command, env=self.env, cwd=ROOT))

    def timed(self, name: str, *arguments: object) -> None:
        """A whole `tocsin` command."""
        started = time.perf_counter()
        self.run(*arguments)
        seconds = time.perf_counter() - started
        print(f"{self}: {name}, {seconds:.1f} s", file=sys.stderr)
        self.keep("work", {name: seconds})

    def keep(self, part: str, figures: dict[str, Any]) -> None:
        (self.folder / f"{part}.json").write_text(json.dumps(self.kept(part) | figures))

    def kept(self, part: str) -> dict[str, Any]:
        file = self.folder / f"{part}.json"
        return json.loads(file.read_text()) if file.exists() else {}


@contextmanager
def opened(kept: Path, databases: Sequence[str], sizes: Sequence[int]) -> Iterator[list[Site]]:
    with ExitStack() as stack:
        clusters = [""] if "sqlite" in databases else []
        if "postgresql" in databases:
            (kept / "cluster").mkdir(parents=True, exist_ok=True)
            clusters.append(stack.enter_context(services.postgres(kept / "cluster")))
        yield [Site(kept, size, cluster) for cluster in clusters for size in sizes]
