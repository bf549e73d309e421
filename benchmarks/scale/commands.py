"""Every command whose work could grow with a project, while someone annotates a small one.

The baselines are Django's own. At the end the backup is restored, so all can be run again.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import Any

import psutil
from django.db import connection

from annotation import accounts, ingest, projects, saving
from annotation.schemes import OCHA
from benchmarks.scale import NAME
from tests import story
from tests.installation import TOCSIN

MANAGE = [sys.executable, "manage.py"]
DELETE = f"from annotation.models import Project; Project.objects.get(slug='{NAME}').delete()"
MOST_FOR_BASELINES = 100_000  # posts, as one of them loads them all
LOOK, BETWEEN_SAVES = 0.02, 0.25  # seconds


def measure(folder: Path, backup: Path) -> dict[str, Any]:
    posts, new, out = projects.named(NAME).tally.posts, folder / "new.txt", folder / "out.jsonl"
    new.write_text("".join(f"Roof torn off house {number}\n" for number in range(100)))
    figures, save = {}, _annotator()
    for name, *arguments in [
        ("`search`", "search", NAME, "people trapped on a roof"),
        ("`places`", "places", NAME),
        ("`summarize`", "summarize", NAME),
        ("`evaluate`", "evaluate", NAME),
        ("`predict`, 100 posts", "predict", NAME, new),
        ("`import`, 100 more posts", "import", NAME, new),
        ("`model list`", "model", "list", NAME),
        ("`questions list`", "questions", "list", NAME),
        ("`train`, the quick learner", "train", NAME, "--model", "quick"),
        ("`export`", "export", NAME, "--output", out),
        ("`backup`", "backup", folder / "again.zip"),
        ("`delete`, one post", "delete", NAME, "--post", "7", "--yes"),
        ("`delete`, a third", "delete", NAME, "--until", "2026-01-01", "--yes"),
        *([("`compact`", "compact")] if connection.vendor == "sqlite" else []),
        ("`delete`, the project", "delete", NAME, "--project", "--yes"),
    ]:
        figures[name] = _run(name, [*TOCSIN, *arguments], save)
    restore = [*TOCSIN, "restore", backup, "--replace"]
    figures["`restore`"] = _run("`restore`", restore)
    if posts <= MOST_FOR_BASELINES:
        save = _annotator()
        for name, *arguments in [
            ("Baseline: `dumpdata`", "dumpdata", "--format", "jsonl", "--output", out),
            ("Baseline: `Project.delete()`", "shell", "-c", DELETE),
        ]:
            figures[name] = _run(name, [*MANAGE, *arguments], save)
        _run("Restoring", restore)
    for file in (new, out, folder / "again.zip"):
        file.unlink()
    return figures


def _annotator() -> Callable[[], object]:
    small = projects.create("small", accounts.owner(), OCHA)
    ingest.store(small, story.records(1000, labelled=False))
    member, posts, chosen = small.members.get(), cycle(small.posts.all()), small.active_classes()
    return lambda: saving.save(member, next(posts), chosen[:1], None)


def _run(name: str, command: list[Any], save: Callable[[], object] | None = None) -> dict[str, Any]:
    if not save:
        connection.close()
    started = saved = time.perf_counter()
    slowest, memory = 0.0, 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            memory = max(memory, process.memory_info().rss)
        time.sleep(LOOK)
        if save and (before := time.perf_counter()) > saved + BETWEEN_SAVES:
            save()
            saved = time.perf_counter()
            slowest = max(slowest, saved - before)
    assert process.returncode == 0, f"{name} failed."
    figures = {"seconds": time.perf_counter() - started, "memory": memory, "save": slowest}
    print(name, figures, file=sys.stderr)
    return figures
