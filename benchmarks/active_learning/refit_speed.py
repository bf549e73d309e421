"""How long the real `refit` job takes as the pool grows from 50,000 distinct posts to a million.

    TOCSIN_HOME=EMPTY_FOLDER python -m benchmarks.active_learning.refit_speed DATA

The pool is not indexed, so each refit also runs the encoder on the posts that it takes in.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import datasets
from tocsin import cli

cli.set_up()

from django.contrib.auth.models import User  # noqa: E402

from annotation import ingest, projects  # noqa: E402
from annotation.models import Project  # noqa: E402
from annotation.records import Answer, Record  # noqa: E402
from jobs import runner  # noqa: E402
from jobs.models import Job  # noqa: E402

SIZES = (50_000, 1_000_000)
FIRST_LABELS, LABELS_PER_REFIT, REFITS = 500, 3, 12
BATCH = 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    options = parser.parse_args()
    data = options.data
    cli.migrate()
    project = projects.create("refit speed", User.objects.create_user("manager"), retrain_every=0)
    labelled = _labelled(data)
    unlabelled = (Record(f"s{n}", text) for n, text in enumerate(datasets.spliced(data)))
    ingest.store(project, [next(labelled) for _ in range(FIRST_LABELS)])

    def measure(title: str) -> None:
        timings = []
        for _ in range(1 + REFITS):
            ingest.store(project, [next(labelled) for _ in range(LABELS_PER_REFIT)])
            timings.append(_timed_refit(project))
        (first, *later), (_, *busy) = zip(*timings, strict=True)
        cells = " | ".join(f"{s:.2f} s" for s in (first, median(later), max(later), median(busy)))
        print(f"| {title} | {cells} |", flush=True)

    print("| pool | first refit | later ones, median | slowest | processor time, median |")
    print("| --- | --- | --- | --- | --- |")
    for size in options.sizes:
        while (lacking := size - project.tally.wordings) > 0:
            ingest.store(project, [next(unlabelled) for _ in range(min(lacking, BATCH))])
        measure(f"{size:,} distinct posts")
    # A worker trains at a low priority too.
    command = ["nice", sys.executable, "-m", "tocsin", "train", project.slug]
    with subprocess.Popen(command, stdout=sys.stderr) as training:
        while training.poll() is None and not Job.objects.filter(stage="Training").exists():
            time.sleep(0.5)
        measure("the same, while FAC-BERT trains")
    measure("the same, with FAC-BERT live")


def _timed_refit(project: Project) -> tuple[float, float]:
    wall, processor = time.perf_counter(), time.process_time()
    runner.run_here("refit", project.pk, runner.silent)
    return time.perf_counter() - wall, time.process_time() - processor


def _labelled(data: Path) -> Iterator[Record]:
    for number, post in enumerate(datasets.read(data / "rationales" / "hagupit.jsonl")):
        answer = Answer([post["label"]], post["rationales"] if number % 2 else None)
        yield Record(post["id"], post["text"], answers=[answer])


if __name__ == "__main__":
    main()
