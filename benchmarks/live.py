"""Seconds from a post's arrival to its stored prediction, under `tocsin serve`.

    python -m benchmarks.live DATA [--model quick|fac-bert] [--backlog N] [--rounds N]

The baseline is the same number of posts uploaded as a file, which is how they came without sources.
"""

import argparse
import json
import random
import sqlite3
import statistics
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from annotation import words
from benchmarks import datasets
from benchmarks.datasets import Post
from benchmarks.peers.processes import Browser
from tests.installation import Installation

API = "/api/projects/benchmark/"
POSTS_PER_ROUND = 20
PATIENCE = 300  # seconds
Way = Callable[[Sequence[Post]], object]


def spliced(real: Sequence[Post], pick: random.Random) -> Iterator[Post]:
    """Distinct posts without end, each of the halves of two real ones."""
    cut, seen = [each["text"].split() for each in real], set()
    while True:
        one, other = pick.sample(cut, 2)
        text = " ".join(one[: len(one) // 2] + other[len(other) // 2 :])
        if (tokens := words.tokens(text)) and tokens not in seen:
            seen.add(tokens)
            yield {"id": f"spliced-{len(seen)}", "text": text}


def lines(posts: Sequence[Post]) -> str:
    return "".join(json.dumps(each) + "\n" for each in posts)


def ways(manager: Browser, inbox: Path) -> dict[str, Way]:
    manager.post(f"{API}sources/", json={"kind": "folder", "address": str(inbox)})
    return {
        "An uploaded file (baseline)": lambda posts: manager.post(
            f"{API}imports/", files={"file": ("posts.jsonl", lines(posts))}
        ),
        "The batch endpoint": lambda posts: manager.post(f"{API}batches/", json={"posts": posts}),
        "A watched folder": lambda posts: (inbox / f"{uuid.uuid4()}.jsonl").write_text(
            lines(posts)
        ),
    }


def seconds(way: Way, posts: Sequence[Post], database: sqlite3.Connection) -> float:
    """Until the last of them has a prediction."""
    query = (
        "SELECT count(*) FROM annotation_post JOIN learning_prediction USING (wording_id) "
        f"WHERE annotation_post.project_id = 1 AND external_id IN ({','.join('?' * len(posts))})"
    )
    start = time.monotonic()
    way(posts)
    while database.execute(query, [each["id"] for each in posts]).fetchone()[0] < len(posts):
        if time.monotonic() - start > PATIENCE:
            raise SystemExit(f"The posts were not predicted within {PATIENCE} seconds.")
        time.sleep(0.05)
    return time.monotonic() - start


def backlog(database: sqlite3.Connection) -> int:
    read = "SELECT count(*) FROM learning_prediction"
    return database.execute(f"SELECT wordings - ({read}) FROM annotation_tally").fetchone()[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="quick")
    parser.add_argument("--backlog", type=int, default=200_000, help="Distinct posts to rescore.")
    parser.add_argument("--rounds", type=int, default=10)
    given = parser.parse_args()
    pick = random.Random(0)
    fresh = spliced(datasets.read(given.data / "stream" / "hagupit.jsonl"), pick)
    labelled = datasets.read(given.data / "rationales" / "hagupit.jsonl")[:600]

    def some(count: int) -> list[Post]:
        return [next(fresh) for _ in range(count)]

    with tempfile.TemporaryDirectory() as scratch:
        (inbox := Path(scratch, "inbox")).mkdir()
        tocsin, file = Installation(scratch, TOCSIN_SOURCE_FOLDERS=str(inbox)), Path(scratch, "a")
        token = tocsin.run("token").strip()
        with (
            tocsin.serving() as server,
            closing(sqlite3.connect(Path(scratch, "home", "tocsin.sqlite3"))) as database,
        ):
            manager = Browser(server.url)
            manager.headers["Authorization"] = f"Bearer {token}"
            manager.post("/api/projects/", json={"name": "benchmark", "retrain_every": 0})
            file.write_text(lines(labelled))
            tocsin.run("import", "benchmark", file)
            tocsin.run("train", "benchmark", "--model", given.model)
            tried = ways(manager, inbox)
            for way in tried.values():  # loads the models
                seconds(way, some(POSTS_PER_ROUND), database)

            print(f"| {POSTS_PER_ROUND} posts by | While | Median | Slowest |\n|---|---|---:|---:|")
            for waiting in (0, given.backlog):
                if waiting:
                    file.write_text(lines(some(waiting)))
                    tocsin.run("import", "benchmark", file)
                times: dict[str, list[float]] = {name: [] for name in tried}
                for _ in range(given.rounds):
                    for name, way in tried.items():
                        time.sleep(pick.uniform(0, 3))  # out of step with the workers' heartbeats
                        times[name].append(seconds(way, some(POSTS_PER_ROUND), database))
                if waiting and not backlog(database):
                    raise SystemExit("The scoring ended before the timing did. Raise --backlog.")
                state = f"scoring {waiting:,} posts" if waiting else "idle"
                for name, own in times.items():
                    print(
                        f"| {name} | {state} | {statistics.median(own):.1f} s | {max(own):.1f} s |"
                    )


if __name__ == "__main__":
    main()
