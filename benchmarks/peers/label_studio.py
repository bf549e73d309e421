"""Label Studio as `pip install label-studio` gives it, driven through its API."""

import random
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from xml.sax.saxutils import quoteattr

from benchmarks.datasets import Post
from benchmarks.peers.processes import LOOPBACK, Browser, serving
from tests.services import free_port

OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LOG_LEVEL": "ERROR",
}
MODEL = "given"


@contextmanager
def running(venv: Path, folder: Path, database_url: str = "") -> Iterator[str]:
    """A new, empty server with its data in `folder`. Yields its address."""
    port = free_port()
    command = [venv / "bin" / "label-studio", "start", "--no-browser", "--data-dir", folder]
    command += ["--internal-host", LOOPBACK, "--port", str(port)]
    variables = OFFLINE | {
        "LABEL_STUDIO_BASE_DATA_DIR": str(folder),
        "XDG_CONFIG_HOME": str(folder),
    }
    if database_url:
        database = urlsplit(database_url)
        variables |= {"DJANGO_DB": "postgresql", "POSTGRE_HOST": LOOPBACK}
        variables |= {"POSTGRE_PORT": str(database.port), "POSTGRE_USER": str(database.username)}
    with serving(command, port, folder, variables) as site:
        yield site


def sign_up(site: str) -> Browser:
    """A new person. All of them are in the first one's organization, and see its projects."""
    browser = Browser(site)
    browser.get("/user/signup/")
    form = {"email": f"{secrets.token_hex(4)}@example.org", "password": secrets.token_hex(12)}
    form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
    browser.post("/user/signup/", form, allow_redirects=False)
    return browser


def create_project(browser: Browser, classes: Sequence[str]) -> int:
    """A project with a class ("label") and spans ("rationale") over each task's `text`."""
    choices = "".join(f"<Choice value={quoteattr(name)}/>" for name in classes)
    config = (
        '<View><Labels name="rationale" toName="text"><Label value="rationale"/></Labels>'
        '<Text name="text" value="$text" granularity="word"/>'
        f'<Choices name="label" toName="text">{choices}</Choices></View>'
    )
    fields = {"title": "Benchmark", "label_config": config}
    return browser.post("/api/projects/", json=fields).json()["id"]


def result(label: str, spans: Sequence[Sequence[int]] = ()) -> list[dict[str, Any]]:
    """An annotation's or a prediction's `result`."""
    parts: list[tuple[str, str, dict[str, Any]]] = [("label", "choices", {"choices": [label]})]
    for start, end in spans:
        parts.append(("rationale", "labels", {"start": start, "end": end, "labels": ["rationale"]}))
    return [
        {"from_name": name, "to_name": "text", "type": kind, "value": value}
        for name, kind, value in parts
    ]


def rank_by_uncertainty(site: str, posts: Sequence[Post], classes: Sequence[str]) -> int:
    """A project of these posts. Label Studio has no learner, so it is given seeded scores."""
    browser, draw = sign_up(site), random.Random(0)
    project = create_project(browser, classes)
    tasks = [
        {
            "data": {"text": post["text"]},
            "predictions": [
                {"model_version": MODEL, "score": draw.random(), "result": result(classes[0])}
            ],
        }
        for post in posts
    ]
    browser.post(f"/api/projects/{project}/import", json=tasks)
    ordering = {"sampling": "Uncertainty sampling", "model_version": MODEL}
    browser.patch(f"/api/projects/{project}/", json=ordering)
    return project


class Annotator:
    def __init__(self, site: str, project: int) -> None:
        self.browser, self.project = sign_up(site), project

    def begin(self) -> str:
        task = self.browser.get(f"/api/projects/{self.project}/next").json()
        if not any(queue in task["queue"] for queue in ("Active learning", "Task lock")):
            raise SystemExit(f"Label Studio took a task from its {task['queue']}.")
        return str(task["id"])

    def save_and_next(self, post: str, label: str) -> str:
        fields = {"result": result(label, [(0, 1)]), "lead_time": 1, "project": self.project}
        self.browser.post(f"/api/tasks/{post}/annotations/", json=fields)
        return self.begin()
