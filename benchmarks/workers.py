"""One worker against two on the same scoring job, through PostgreSQL and Redis. Each has one core.

    python -m benchmarks.workers DATA [--posts N] [--encoder NAME]

It fails unless the database has been sent exactly one prediction for each post.
"""

import argparse
import os
import random
import tempfile
import time
from itertools import islice
from pathlib import Path

import orjson
import psutil

from benchmarks import datasets
from benchmarks.live import spliced
from tests.faults.site import Site, site, soon
from tests.faults.trial import labelled

PATIENCE = 3600  # seconds


def settle(here: Site) -> None:
    active = "jobs_job WHERE finished_at IS NULL AND kind IN ('import', 'train', 'score')"
    soon(lambda: not here.count(active), "the jobs", PATIENCE, pause=0.2)


def written(here: Site) -> int:
    """PostgreSQL's own count, which an idle connection may keep back for ten seconds."""
    time.sleep(11)
    counts = "SELECT n_tup_ins + n_tup_upd FROM pg_stat_user_tables"
    return here.rows(f"{counts} WHERE relname = 'learning_prediction'")[0][0]


def database_seconds(here: Site) -> float:
    """Of processor time, by all of PostgreSQL's processes."""
    server = psutil.Process(here.rows("SELECT pg_backend_pid()")[0][0]).parent()
    return sum(sum(each.cpu_times()[:4]) for each in [server, *server.children()])


def rescore(here: Site, posts: int) -> tuple[float, float]:
    """The seconds until FAC-BERT has read every post, and those that the database worked."""
    here.call("models/1/promote/")
    settle(here)
    before, worked, started = written(here), database_seconds(here), time.monotonic()
    here.call("models/2/promote/")
    settle(here)
    seconds, worked = time.monotonic() - started, database_seconds(here) - worked
    assert written(here) - before == posts, "A post was read twice, or missed."
    return seconds, worked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, default=8192)
    parser.add_argument("--encoder", default="intfloat/e5-small-v2")
    asked = parser.parse_args()
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"
    real = datasets.read(asked.data / "stream" / "hagupit.jsonl")
    posts = [*islice(spliced(real, random.Random(0)), asked.posts)]
    posts += [each.as_json() for each in labelled()]
    with tempfile.TemporaryDirectory() as folder, site(folder, asked.encoder, True) as here:
        here.start_workers("one", ["bulk", "train"])
        here.start_workers("two", ["bulk"])
        here.call("imports/", upload=b"\n".join(map(orjson.dumps, posts)))
        for model in ("quick", "fac-bert"):
            settle(here)
            here.call("train/", {"model": model, "epochs": 1})
        settle(here)
        tables = "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'"
        sizes = f"SELECT sum(pg_total_relation_size(name)) FROM ({tables}) AS every (name)"
        here.rows("VACUUM FULL")
        size = here.rows(sizes)[0][0]
        two = rescore(here, len(posts))
        here.stop("two")
        one = rescore(here, len(posts))
    print("| Workers | Seconds | Posts a second | Times as fast | PostgreSQL, ms a post |")
    for workers, (seconds, worked) in enumerate([one, two], 1):
        rate, ratio, cost = len(posts) / seconds, one[0] / seconds, 1000 * worked / len(posts)
        print(f"| {workers} | {seconds:.1f} | {rate:.0f} | {ratio:.2f} | {cost:.2f} |")
    print(f"The database holds {size / len(posts):,.0f} bytes for each distinct post.")


if __name__ == "__main__":
    main()
