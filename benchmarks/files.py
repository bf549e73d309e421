"""Times import and export in Tocsin and in Label Studio, and then Tocsin alone on a million posts.

python -m benchmarks.files DATA --label-studio VENV
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.annotating import pool
from benchmarks.datasets import Post
from benchmarks.peers import label_studio, ours
from tests.installation import ROOT, TOCSIN, Installation
from tests.services import until

FEW = 1000
START = datetime(2026, 3, 1, tzinfo=UTC)
# Linux counts a parent's memory in its child's peak, so commands start from a small process.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def write(path: Path, posts: Iterable[Post]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(post) + "\n" for post in posts)
    return path


def stream(posts: Sequence[Post], size: int, first: int = 0) -> Iterator[Post]:
    """Distinct posts, some of them labelled. Past the pool's end, a word more keeps them so."""
    for number in range(first, first + size):
        turn, index = divmod(number, len(posts))
        post = posts[index]
        yield post | {
            "id": str(540_000_000_000_000_000 + number * 4099),
            "text": f"{post['text']} take{turn}" if turn else post["text"],
            "created_at": (START + timedelta(seconds=number)).isoformat(),
        }


def check_all_came_back(tool: str, posts: Sequence[Post], exported: int, labelled: int) -> None:
    if (exported, labelled) != (len(posts), sum("label" in post for post in posts)):
        raise SystemExit(f"{tool} exported {exported:,} posts, {labelled:,} of them labelled.")


def in_label_studio(venv: Path, folder: Path, posts: Sequence[Post]) -> tuple[float, float]:
    tasks = [
        {
            "data": {name: post[name] for name in ("id", "text", "created_at")},
            "annotations": [{"result": label_studio.result(post["label"], post["rationales"])}]
            if "label" in post
            else [],
        }
        for post in posts
    ]
    body = json.dumps(tasks).encode()
    with label_studio.running(venv, folder) as site:
        browser = label_studio.sign_up(site)
        classes = sorted({post["label"] for post in posts if "label" in post})
        api = f"/api/projects/{label_studio.create_project(browser, classes)}"
        headers = {"Content-Type": "application/json"}
        importing = timed(lambda: browser.post(f"{api}/import", body, headers=headers))
        start = time.perf_counter()
        response = browser.get(f"{api}/export?exportType=JSON&download_all_tasks=true")
        exporting = time.perf_counter() - start
    back = response.json()
    check_all_came_back(
        "Label Studio", posts, len(back), sum(bool(each["annotations"]) for each in back)
    )
    return importing, exporting


def active(job: dict[str, Any]) -> bool:
    return job["state"] in ("queued", "running")


def in_tocsin(folder: Path, posts: Sequence[Post]) -> tuple[float, float]:
    """The import lasts until its job is done. Workers are starting to learn during the export."""
    body = write(folder / "upload.jsonl", posts).read_bytes()
    with ours.running(
        folder, [{"text": "Creates the project that the upload is not for."}]
    ) as manager:
        until(lambda: not any(map(active, manager.get(f"{ours.API}jobs/").json()["jobs"])))
        manager.post("/api/projects/", json={"name": "files"})
        api = "/api/projects/files"
        start = time.perf_counter()
        job = manager.post(f"{api}/imports/", files={"file": ("posts.jsonl", body)}).json()["job"]
        until(lambda: not active(manager.get(f"{api}/jobs/{job['id']}/").json()))
        imported = time.perf_counter()
        response = manager.get(f"{api}/export/")
        exporting = time.perf_counter() - imported
    back = [json.loads(line) for line in response.content.splitlines()]
    check_all_came_back("Tocsin", posts, len(back), sum("label" in each for each in back))
    return imported - start, exporting


def command(tocsin: Installation, *arguments: object) -> tuple[float, float]:
    """A command's seconds, and its peak memory in MB."""
    launcher = [sys.executable, "-c", LAUNCHER, *TOCSIN, *map(str, arguments)]
    seconds, kilobytes = subprocess.check_output(launcher, env=tocsin.env, cwd=ROOT).split()
    return float(seconds), int(kilobytes) / 1024


def at_scale(folder: Path, posts: Sequence[Post], size: int) -> None:
    tocsin = Installation(folder / str(size))
    tocsin.run("token")  # creates the database
    steps = {
        "import": ("import", "large", write(folder / "in.jsonl", stream(posts, size))),
        "export": ("export", "large", "--output", folder / "out.jsonl"),
    }
    for name, arguments in steps.items():
        seconds, megabytes = command(tocsin, *arguments)
        print(
            f"| {name} | {size:,} | {seconds:.1f} | {seconds / size * 1e6:.0f} | {megabytes:.0f} |",
            flush=True,
        )
    few = write(folder / "few.jsonl", stream(posts, FEW, first=size))
    for name, project in (("into a new project", "small"), (f"on top of {size:,}", "large")):
        seconds, megabytes = command(tocsin, "import", project, few)
        print(f"| import {name} | {FEW:,} | {seconds:.1f} | | {megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--label-studio", type=Path, help="its virtual environment")
    parser.add_argument("--posts", type=int, default=50_000)
    parser.add_argument("--many", type=int, default=1_000_000)
    options = parser.parse_args()
    posts = pool(options.data, options.posts)
    random.Random(0).shuffle(posts)
    given = list(stream(posts, len(posts)))

    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        times = {"Tocsin": in_tocsin(Path(first), given)}
        if options.label_studio:
            times["Label Studio"] = in_label_studio(options.label_studio, Path(second), given)
    print("| tool | import, s | posts/s | export, s |\n|---|--:|--:|--:|")
    for tool, (importing, exporting) in times.items():
        print(f"| {tool} | {importing:.1f} | {len(posts) / importing:,.0f} | {exporting:.1f} |")
    if options.label_studio:
        ratios = (theirs / own for own, theirs in zip(*times.values(), strict=True))
        print("\nTocsin imports {:.1f} and exports {:.0f} times as fast.".format(*ratios))

    print("\n| command | posts | s | µs a post | peak MB |\n|---|--:|--:|--:|--:|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for size in filter(None, (options.posts, options.many)):
            at_scale(Path(folder), posts, size)


if __name__ == "__main__":
    main()
