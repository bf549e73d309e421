"""A full disk and a dead network."""

import socket
import uuid

import huggingface_hub
import pytest
from click.testing import CliRunner
from django.db import connection
from django.test import Client
from huggingface_hub import constants

from annotation import accounts, projects
from annotation.models import Annotation
from jobs import runner, troubles
from jobs import service as jobs
from jobs.problem import Problem
from learning.encoders import hub
from tocsin import cli

LONG = "Rain " * 9000


@pytest.fixture
def fill(home):
    """`fill()` leaves the database no page to grow into, and `fill(False)` makes room."""

    def limit(full=True):
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            cursor.execute(f"PRAGMA max_page_count={1 if full else 10**6}")

    return limit


def test_a_request_says_that_the_disk_is_full_and_succeeds_once_there_is_room(fill):
    browser, saved = Client(), Annotation.objects.count()
    browser.force_login(accounts.owner())

    def save(number):
        label = ["irrelevant", "needs"][number % 2]
        answer = {"post": "p0", "labels": [label], "key": uuid.UUID(int=number)}
        return browser.post("/api/projects/flood/annotations/", answer, "application/json")

    fill()
    number, refusal = next((n, r) for n in range(1, 500) if (r := save(n)).status_code >= 300)
    assert (refusal.status_code, refusal.json()) == (507, {"detail": troubles.FULL})
    assert Annotation.objects.count() == saved + number - 1
    page = browser.post("/projects/flood/settings/classes/", {"name": "rain", "description": LONG})
    assert (page.status_code, "The disk is full" in page.text) == (507, True)
    fill(False)
    assert save(number).status_code < 300


def test_a_job_and_a_command_say_so_too(fill, tmp_path, settings):
    settings.JOBS = settings.JOBS | {"index": ("bulk", f"{__name__}.grow")}
    job = jobs.request("index", projects.named("flood").pk)
    fill()
    runner.run(job.pk)
    job.refresh_from_db()
    assert job.error == troubles.FULL
    (tmp_path / "a.txt").write_text(LONG)
    ran = CliRunner().invoke(cli.main, ["import", "flood", str(tmp_path / "a.txt")])
    assert (ran.exit_code, ran.output.splitlines()[-1]) == (1, f"Error: {troubles.FULL}")


def grow(job, report):
    projects.change(projects.named("flood"), guidelines=LONG)


def test_pages_warn_while_the_disk_is_nearly_full(manager, api, monkeypatch):
    monkeypatch.setattr(troubles, "free_bytes", lambda: 1 << 30)
    assert "nearly full" not in api(manager).get("/").text
    monkeypatch.setattr(troubles, "free_bytes", lambda: 1 << 20)
    assert "nearly full" in api(manager).get("/").text


def test_a_cached_encoder_needs_no_network_and_another_does_not_wait_for_ever(
    tmp_path, monkeypatch
):
    cached, revision = tmp_path / "models--town--encoder", "a" * 40
    (cached / "refs").mkdir(parents=True)
    (cached / "refs" / "main").write_text(revision)
    (folder := cached / "snapshots" / revision).mkdir(parents=True)
    for name in ("config.json", "model.safetensors", "tokenizer.json"):
        (folder / name).touch()
    with socket.create_server(("127.0.0.1", 0)) as mute:
        url = f"http://127.0.0.1:{mute.getsockname()[1]}"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(huggingface_hub, "model_info", huggingface_hub.HfApi(url).model_info)
        monkeypatch.setattr(hub, "PATIENCE", 0.1)
        mute.setblocking(False)
        assert hub.locate("town/encoder") == folder
        with pytest.raises(BlockingIOError):
            mute.accept()
        with pytest.raises(Problem, match="can't be downloaded"):
            hub.locate("town/another")
        mute.accept()[0].close()
