"""Backing up, restoring and deleting a large project, while someone annotates a small one.

    TOCSIN_HOME=EMPTY_FOLDER python -m benchmarks.keeping DATA [--posts N]

Each step is the command in a process of its own. The baselines are Django's own: `dumpdata`,
`loaddata` and `Project.delete()`. With DATABASE_URL set, all of it runs on that empty database.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.large_project import filled_project  # which sets Django up

# isort: split
from django.db import OperationalError, connection, transaction

from annotation import bulk, projects, saving, text_index
from annotation.models import Project
from learning.models import Vector, pack
from tocsin import cli

TOCSIN, MANAGE = [sys.executable, "-m", "tocsin"], [sys.executable, "manage.py"]
DELETE = "from annotation.models import Project; Project.objects.get(slug='{}').delete()"
MADE_ANEW = ["-e", "contenttypes", "-e", "auth.permission"]
BETWEEN_SAVES = 0.25  # seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--no-baselines", action="store_true")
    asked = parser.parse_args()
    cli.migrate()
    filled_project(asked.data, 1000)
    large = filled_project(asked.data, asked.posts)
    _add_vectors(large)
    print(f"| {asked.posts:,} posts on {connection.vendor} | Time | CPU | Memory | Slowest save |")
    print("|---|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as scratch:
        backup, dump = f"{scratch}/backup.zip", f"{scratch}/dump.jsonl"
        slug, restore = large.slug, [*TOCSIN, "restore", backup, "--replace"]
        _step("Back up", [*TOCSIN, "backup", backup])
        _step("Delete one post", [*TOCSIN, "delete", slug, "--post", "7", "--yes"])
        third = [*TOCSIN, "delete", slug, "--until", "2026-01-01", "--yes"]
        _step("Delete a third of the posts", third)
        if connection.vendor == "sqlite":
            _step("Compact", [*TOCSIN, "compact"])
        _step("Restore, keeping a copy of the rest", restore, annotating=False)
        text_index.catch_up()  # as a worker would
        _step("Delete the project", [*TOCSIN, "delete", slug, "--project", "--yes"])
        _step("Restore", restore, annotating=False)
        if not asked.no_baselines:
            _step("`dumpdata`", [*MANAGE, "dumpdata", "--format", "jsonl", *MADE_ANEW, "-o", dump])
            _step("`Project.delete()`", [*MANAGE, "shell", "-c", DELETE.format(slug)])
            subprocess.run([*MANAGE, "flush", "--no-input"], check=True)
            _step("`loaddata`", [*MANAGE, "loaddata", dump], annotating=False)
        print(f"\nThe backup has {Path(backup).stat().st_size / 1e6:,.0f} MB.")


def _add_vectors(project: Project) -> None:
    """Random ones, which take as much room as real ones and pack as badly."""
    random, keys = np.random.default_rng(0), list(project.wordings.values_list("pk", flat=True))
    for start in range(0, len(keys), 5000):
        rows = [(pk, "random", pack(random.normal(0, 0.05, 384))) for pk in keys[start:][:5000]]
        with transaction.atomic():
            bulk.insert(Vector, ["wording_id", "encoder", "packed"], rows)


def _step(name: str, command: list[str], annotating: bool = True) -> None:
    if annotating:
        small = projects.named("posts 1000")
        member, posts = small.members.get(), cycle(small.posts.all())
        chosen = small.active_classes()[:1]
    else:
        connection.close()
    started, slowest, memory = time.perf_counter(), 0.0, 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        time.sleep(BETWEEN_SAVES)
        memory = max(memory, _peak_memory(process.pid))
        if annotating:
            before = time.perf_counter()
            try:
                saving.save(member, next(posts), chosen, None)
            except OperationalError:
                slowest = float("inf")
            slowest = max(slowest, time.perf_counter() - before)
    _, status, usage = ended
    assert status == 0, f"{' '.join(command)} failed."
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    save = f"{1000 * slowest:,.0f} ms" if annotating else ""
    print(f"| {name} | {seconds:.1f} s | {cpu:.1f} s | {memory / 1000:,.0f} MB | {save} |")
    sys.stdout.flush()


def _peak_memory(pid: int) -> int:
    """In kB, on Linux. The figure that comes with a child's end would count its parent's too."""
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) if peak else 0


if __name__ == "__main__":
    main()
