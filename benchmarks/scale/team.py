"""Fifty people annotate through a real server, at a human pace, while a model trains."""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import requests

from benchmarks.peers import ours
from benchmarks.peers.processes import Browser
from benchmarks.scale.sites import Site

PEOPLE, SECONDS = 50, 90
PAUSES = (3, 9)  # seconds to read and mark a post


def measure(site: Site) -> dict[str, Any]:
    token, milliseconds, errors = site.run("token").strip(), [], []
    with site.serving() as server:
        manager = Browser(server.url)
        manager.headers["Authorization"] = f"Bearer {token}"
        classes = [each["name"] for each in manager.get(f"{ours.API}classes/").json()]
        people = [ours.Annotator(manager) for _ in range(PEOPLE)]
        job, labels = ours.retrain(manager), ours.labels(manager)
        deadline, saved = time.monotonic() + SECONDS, set()

        def annotate(person: ours.Annotator, seed: int) -> None:
            pick = random.Random(seed)
            try:
                time.sleep(pick.uniform(0, PAUSES[1]))
                post = person.begin()
                while time.monotonic() < deadline:
                    time.sleep(pick.uniform(*PAUSES))
                    saved.add(post)
                    started = time.perf_counter()
                    post = person.save_and_next(post, pick.choice(classes))
                    milliseconds.append(1000 * (time.perf_counter() - started))
            except (requests.RequestException, LookupError) as error:
                errors.append(repr(error))
                print(errors[-1], file=sys.stderr)

        with ThreadPoolExecutor(PEOPLE) as threads:
            list(threads.map(annotate, people, range(PEOPLE)))
        assert ours.trained_share(manager, job), "The training ended too soon."
        gained = ours.labels(manager) - labels
        manager.delete(f"{ours.API}jobs/{job}/")
    return {"milliseconds": milliseconds, "errors": errors, "posts": len(saved), "labels": gained}
