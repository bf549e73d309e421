"""Times "save and next" in Tocsin, Label Studio and Potato, one after the other, on one pool.

python -m benchmarks.annotating DATA --label-studio VENV --potato VENV
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np
import requests

from annotation import words
from benchmarks import datasets
from benchmarks.datasets import Post
from benchmarks.peers import label_studio, ours, potato
from tests import services

POOL = ["stream/*.jsonl", "humaid/*.jsonl", "triage/*.jsonl", "languages/t26-english.jsonl"]
TEAMS = (1, 8)
WARM_UP = 12  # saves that are not timed: Potato's learner starts after ten


class Annotator(Protocol):
    """Each method returns the id of the post that is then on the screen."""

    def begin(self) -> str: ...
    def save_and_next(self, post: str, label: str) -> str: ...


@dataclass
class Timing:
    tool: str
    database: str
    team: int
    milliseconds: list[float] = field(default_factory=list)
    shown: list[str] = field(default_factory=list)
    failed: int = 0

    @property
    def p95(self) -> float:
        return float(np.percentile(self.milliseconds, 95))

    def row(self) -> str:
        times = (f"{each:,.0f}" for each in np.percentile(self.milliseconds, [50, 95, 100]))
        twice = sum(count > 1 for count in Counter(self.shown).values())
        cells = [self.team, self.tool, self.database, len(self.milliseconds), *times]
        return "| " + " | ".join(map(str, [*cells, self.failed, twice])) + " |"


def pool(folder: Path, size: int) -> list[Post]:
    """Hagupit's labelled posts and unlabelled others. No two have one text, which would spare
    Tocsin work that the peers have to do."""
    labelled = datasets.read(folder / "rationales" / "hagupit.jsonl")[: size // 10]
    paths = sorted(path for pattern in POOL for path in folder.glob(pattern))
    others = [{"text": post["text"]} for path in paths for post in datasets.read(path)]
    random.Random(0).shuffle(others)
    distinct: dict[words.Tokens, Post] = {}
    for post in labelled + others:
        if tokens := words.tokens(post["text"]):
            distinct.setdefault(tokens, post)
    if len(distinct) < size:
        raise SystemExit(f"{folder} has only {len(distinct):,} distinct posts.")
    return [post | {"id": f"p{n}"} for n, post in zip(range(size), distinct.values(), strict=False)]


def annotate(
    person: Annotator, seed: int, classes: Sequence[str], seconds: float, into: Timing
) -> None:
    """Label posts with no pauses. After a failure, ask again which post is due."""
    draw, post = random.Random(seed), None
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if post is None:
                post = person.begin()
            into.shown.append(post)
            start = time.perf_counter()
            post = person.save_and_next(post, draw.choice(classes))
            into.milliseconds.append(1000 * (time.perf_counter() - start))
        except (requests.RequestException, LookupError):
            if post:
                into.shown.remove(post)  # it may fairly be shown again
            into.failed, post = into.failed + 1, None


def measure(
    tool: str, database: str, team: Sequence[Annotator], classes: Sequence[str], seconds: float
) -> Iterator[Timing]:
    post = team[0].begin()
    for number in range(WARM_UP):
        post = team[0].save_and_next(post, classes[number % len(classes)])
    for size in TEAMS:
        timing = Timing(tool, database, size)
        work = partial(annotate, classes=classes, seconds=seconds, into=timing)
        with ThreadPoolExecutor(size) as threads:
            list(threads.map(work, team, range(size)))
        print(timing.row(), file=sys.stderr)
        yield timing


def recruit(join: Callable[[], Annotator]) -> list[Annotator]:
    return [join() for _ in range(max(TEAMS))]


def run(
    tool: str, database: str, posts: Sequence[Post], options: argparse.Namespace
) -> list[Timing]:
    classes = sorted({post["label"] for post in posts if "label" in post})
    timed = partial(measure, tool, database, classes=classes, seconds=options.seconds)
    with ExitStack() as stack:
        enter = stack.enter_context
        folder = Path(enter(tempfile.TemporaryDirectory(prefix="annotating-")))
        url = enter(services.postgres()) if database == "PostgreSQL" else ""
        if tool == "Potato":
            site = enter(potato.running(options.potato, folder, posts, classes))
            return list(timed(recruit(partial(potato.Annotator, site))))
        if tool == "Label Studio":
            site = enter(label_studio.running(options.label_studio, folder, url))
            project = label_studio.rank_by_uncertainty(site, posts, classes)
            return list(timed(recruit(partial(label_studio.Annotator, site, project))))

        manager = enter(ours.running(folder, posts, url))
        team = [ours.Annotator(manager) for _ in range(max(TEAMS))]
        job = ours.retrain(manager)
        before = ours.trained_share(manager, job)
        timings = list(timed(team))
        if ours.trained_share(manager, job) <= before:
            raise SystemExit("Tocsin was not training while it was timed.")
        reasons = [reason for person in team for reason in person.reasons]
        unranked = reasons.count("Picked at random.") / len(reasons)
        print(f"On {database}, {unranked:.0%} of Tocsin's posts were not ranked by the model.")
        return timings


def report(timings: Sequence[Timing]) -> None:
    heads = ["annotators", "tool", "data in", "saves", "p50, ms", "p95, ms", "slowest, ms"]
    print(f"\n| {' | '.join(heads)} | failed | handed out twice |\n{'|---' * 9}|")
    print(*(each.row() for each in sorted(timings, key=lambda each: each.team)), "", sep="\n")
    for timing in (each for each in timings if each.tool == "Tocsin"):
        peers = [each for each in timings if each.tool != "Tocsin" and each.team == timing.team]
        if best := min(peers, key=lambda each: each.p95, default=None):
            print(
                f"{timing.team} on {timing.database}: the p95 of {best.tool} ({best.database}) is "
                f"{best.p95 / timing.p95:.1f} times Tocsin's."
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--label-studio", type=Path, help="its virtual environment")
    parser.add_argument("--potato", type=Path, help="its virtual environment")
    parser.add_argument("--posts", type=int, default=50_000)
    parser.add_argument("--seconds", type=float, default=15, help="for each row of the table")
    options = parser.parse_args()
    databases = ["SQLite", "PostgreSQL"] if services.postgres_programs() else ["SQLite"]
    runs = [("Tocsin", database) for database in databases]
    runs += [("Label Studio", database) for database in databases if options.label_studio]
    runs += [("Potato", "files")] if options.potato else []
    posts = pool(options.data, options.posts)
    report([timing for tool, database in runs for timing in run(tool, database, posts, options)])


if __name__ == "__main__":
    main()
