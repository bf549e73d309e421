"""Potato as `pip install potato-annotation` gives it, driven as its page drives it."""

import json
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.datasets import Post
from benchmarks.peers.processes import LOOPBACK, Browser, serving
from tests.services import free_port

SHOWN = re.compile(r'id="instance_id"[^>]*value="([^"]+)"')


@contextmanager
def running(
    venv: Path, folder: Path, posts: Sequence[Post], classes: Sequence[str]
) -> Iterator[str]:
    """A server of these posts, with its own active learning on its defaults."""
    lines = (json.dumps({"id": post["id"], "text": post["text"]}) for post in posts)
    (folder / "posts.jsonl").write_text("\n".join(lines))
    schemes = [("label", "radio", list(classes)), ("rationale", "span", ["rationale"])]
    config = {
        "annotation_task_name": "Benchmark",
        "task_dir": ".",
        "output_annotation_dir": "annotations",
        "data_files": ["posts.jsonl"],
        "item_properties": {"id_key": "id", "text_key": "text"},
        "user_config": {"allow_all_users": True},
        "max_annotations_per_item": 1,
        "assignment_strategy": "active_learning",
        "active_learning": {"enabled": True, "schema_names": ["label"]},
        "annotation_schemes": [
            {"name": name, "description": name, "annotation_type": kind, "labels": labels}
            for name, kind, labels in schemes
        ],
    }
    (folder / "config.yaml").write_text(json.dumps(config))  # JSON is YAML
    port = free_port()
    command = [venv / "bin" / "potato", "start", "config.yaml", "--host", LOOPBACK, "-p", port]
    with serving(command, port, folder) as site:
        yield site


class Annotator:
    def __init__(self, site: str) -> None:
        self.browser = Browser(site)
        form = {"email": secrets.token_hex(4), "pass": secrets.token_hex(12)}
        self.browser.post("/register", form, allow_redirects=False)

    def begin(self) -> str:
        shown = SHOWN.search(self.browser.get("/annotate").text)
        if shown is None:
            raise LookupError("Potato showed no post.")
        return shown[1]

    def save_and_next(self, post: str, label: str) -> str:
        span = {"schema": "rationale", "name": "rationale", "title": "", "start": 0, "end": 1}
        answer = {
            "annotations": {f"label:{label}": label},
            "span_annotations": [span | {"value": ""}],
        }
        self.browser.post("/updateinstance", json={"instance_id": post, **answer})
        onward = {"action": "next_instance", "instance_id": post}
        self.browser.post("/annotate", json=onward, headers={"X-Potato-Navigation": "1"})
        return self.begin()
