"""Times "save and next" in Tocsin, Label Studio and Potato, one after the other, on one pool.

python -m benchmarks.annotating DATA --label-studio VENV --potato VENV
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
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
class Peer:
    tool: str
    database: str
    venv: Path
    stack: ExitStack = field(default_factory=ExitStack)  # stops it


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
        except (requests.RequestException, LookupError) as error:
            print(f"{into.tool}: {error}", file=sys.stderr)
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


def place(stack: ExitStack, database: str) -> tuple[Path, str]:
    """A scratch folder, and the URL of a new cluster if the data goes in PostgreSQL."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="annotating-")))
    return folder, stack.enter_context(services.postgres()) if database == "PostgreSQL" else ""


def start_peer(peer: Peer, posts: Sequence[Post]) -> list[Annotator]:
    folder, url = place(peer.stack, peer.database)
    if peer.tool == "Potato":
        site = peer.stack.enter_context(potato.running(peer.venv, folder, posts, names(posts)))
        return [potato.Annotator(site) for _ in range(max(TEAMS))]
    site = peer.stack.enter_context(label_studio.running(peer.venv, folder, url))
    project = label_studio.rank_by_uncertainty(site, posts, names(posts))
    return [label_studio.Annotator(site, project) for _ in range(max(TEAMS))]


def time_peers(peers: Sequence[Peer], posts: Sequence[Post], seconds: float) -> Iterator[Timing]:
    """They load side by side, which takes minutes. Each then idles until its turn."""
    with ExitStack() as all_of_them:
        for peer in peers:
            all_of_them.push(peer.stack)
        with ThreadPoolExecutor() as threads:
            teams = list(threads.map(partial(start_peer, posts=posts), peers))
        for peer, team in zip(peers, teams, strict=True):
            yield from measure(peer.tool, peer.database, team, names(posts), seconds)
            peer.stack.close()


def time_tocsin(database: str, posts: Sequence[Post], seconds: float) -> Iterator[Timing]:
    with ExitStack() as stack:
        folder, url = place(stack, database)
        manager = stack.enter_context(ours.running(folder, posts, url))
        team = [ours.Annotator(manager) for _ in range(max(TEAMS))]
        job = ours.retrain(manager)
        labels, trained = ours.labels(manager), ours.trained_share(manager, job)
        timings = list(measure("Tocsin", database, team, names(posts), seconds))
        if not (trained_since := ours.trained_share(manager, job)):
            raise SystemExit("Tocsin's training ended while it was timed.")
        saves = WARM_UP + sum(len(each.milliseconds) for each in timings)
        if ours.labels(manager) != labels + saves:
            raise SystemExit("Tocsin does not have exactly the labels that it acknowledged.")
        reasons = [reason for person in team for reason in person.reasons]
        unranked = reasons.count("Picked at random.") / len(reasons)
        print(f"On {database}, the training went from {trained:.2%} to {trained_since:.2%},")
        print(f"and {unranked:.0%} of Tocsin's posts came from its random reserve.")
        yield from timings


def names(posts: Sequence[Post]) -> list[str]:
    return sorted({post["label"] for post in posts if "label" in post})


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
    peers = [Peer("Potato", "files", options.potato)] if options.potato else []
    if options.label_studio:
        peers += [Peer("Label Studio", each, options.label_studio) for each in databases]
    posts = pool(options.data, options.posts)
    timings = [each for name in databases for each in time_tocsin(name, posts, options.seconds)]
    report([*timings, *time_peers(peers, posts, options.seconds)])


if __name__ == "__main__":
    main()
