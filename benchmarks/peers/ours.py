"""Tocsin under `tocsin serve`, driven by the requests that its annotation screen makes."""

import json
import secrets
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.datasets import Post
from benchmarks.peers.processes import Browser
from benchmarks.scale import NAME
from tests.installation import Installation
from tests.services import until

API = f"/api/projects/{NAME}/"
HELD = 3


@contextmanager
def running(folder: Path, posts: Sequence[Post], database_url: str = "") -> Iterator[Browser]:
    """A server with a project of these posts. Yields its manager."""
    tocsin, file = Installation(folder, DATABASE_URL=database_url), folder / "posts.jsonl"
    file.write_text("\n".join(map(json.dumps, posts)))
    tocsin.run("import", NAME, file)
    token = tocsin.run("token").strip()
    with tocsin.serving() as server:
        manager = Browser(server.url)
        manager.headers["Authorization"] = f"Bearer {token}"
        yield manager


def retrain(manager: Browser) -> int:
    """Start a training that outlasts the timing, and wait until it and the refits are at work."""
    job = manager.post(f"{API}train/", json={"epochs": 100}).json()["id"]

    def at_work() -> bool:
        jobs = manager.get(f"{API}jobs/").json()["jobs"]
        if errors := [each["error"] for each in jobs if each["state"] == "failed"]:
            raise SystemExit(f"A job of Tocsin's failed: {errors[0]}")
        refitted = any(each["kind"] == "refit" and each["state"] == "done" for each in jobs)
        return refitted and trained_share(manager, job) > 0

    until(at_work)
    return job


def labels(manager: Browser) -> int:
    return manager.get(API).json()["counts"]["labels"]


def trained_share(manager: Browser, job: int) -> float:
    """How far a training has come, or 0 if it is not running."""
    state = manager.get(f"{API}jobs/{job}/").json()
    return state["progress"] if state["state"] == "running" else 0


class Annotator:
    def __init__(self, manager: Browser) -> None:
        link = manager.post(f"{API}invitations/", json={"role": "annotator"}).json()["link"]
        self.browser, password = Browser(manager.site), secrets.token_hex(12)
        self.browser.get(link)
        form = {"username": secrets.token_hex(4), "password1": password, "password2": password}
        self.browser.post(link, form | {"csrfmiddlewaretoken": self.browser.cookies["tocsin_csrf"]})
        self.browser.headers["X-CSRFToken"] = self.browser.cookies["tocsin_csrf"]
        self.reasons: list[str] = []

    def begin(self) -> str:
        return self._first(self.browser.post(f"{API}next/", json={"count": HELD}).json())

    def save_and_next(self, post: str, label: str) -> str:
        answer = {"post": post, "labels": [label], "rationales": [[0, 1]], "seconds": 1}
        answer |= {"key": uuid.uuid4().hex, "next": HELD}
        return self._first(self.browser.post(f"{API}annotations/", json=answer).json()["next"])

    def _first(self, hand: dict[str, Any]) -> str:
        self.reasons.append(hand["posts"][0]["reason"])
        return hand["posts"][0]["id"]
