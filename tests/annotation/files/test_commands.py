import json
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from click.testing import CliRunner

from annotation.models import Project
from tests import story
from tests.installation import ROOT, TOCSIN, Installation
from tocsin import cli


@pytest.fixture
def tocsin(db):
    return lambda *arguments: CliRunner().invoke(cli.main, list(map(str, arguments)))


def test_import_reports_and_export_writes_the_format_that_its_file_is_named_for(
    tocsin, file, tmp_path
):
    path = file("a.csv", "ref;Message;when\n7;Bridge down;01/02/2026 18:30\n8;;\n")
    options = ["--column", "id=ref", "--column", "created_at=when", "--date-order", "day-first"]
    report = tocsin("import", "Storm", path, *options, "--time-zone", "Asia/Manila").stdout
    assert "1 post added, 0 already there, 1 without text" in report
    assert "0 posts added, 1 already there" in tocsin("import", "storm", path, *options).stdout
    assert json.loads(tocsin("export", "storm").stdout) == {
        "id": "7",
        "text": "Bridge down",
        "created_at": "2026-02-01T10:30:00Z",
    }
    assert tocsin("export", "storm", "--until", "2026-01-31").stdout == ""
    tocsin("export", "storm", "--output", tmp_path / "out.xlsx")
    assert (tmp_path / "out.xlsx").read_bytes().startswith(b"PK")


def test_a_bad_row_ends_with_its_place_and_cause_and_leaves_no_project(tocsin, file):
    path = file(
        "a.jsonl", [{"text": "fine"}, {"text": "abc", "label": "x", "rationales": [[1, 9]]}]
    )
    result = tocsin("import", "storm", path)
    assert (result.exit_code, result.stdout, Project.objects.exists()) == (1, "", False)
    assert (
        "a.jsonl, line 2: The span [1, 9] lies outside its text" in result.stderr.splitlines()[-1]
    )
    report = json.loads(tocsin("import", "storm", path, "--skip-refused", "--json").stdout)
    assert (report["added"], report["refusals"][0]["where"]) == (1, "line 2")


def test_an_import_is_listed_and_undone(tocsin, file):
    tocsin("import", "storm", file("a.txt", "Bridge down\n"), file("b.txt", "No water\n"))
    first, _ = tocsin("imports", "storm").stdout.splitlines()
    assert tocsin("imports", "storm", "--undo", first.split()[0]).exit_code == 0
    assert json.loads(tocsin("export", "storm").stdout)["text"] == "No water"


def test_the_same_command_completes_a_killed_import(tmp_path):
    installation = Installation(tmp_path)
    path = installation.file("a.jsonl", story.records(12_000, labelled=False))
    command = [*TOCSIN, "import", "storm", path]
    with subprocess.Popen(
        command, env=installation.env, cwd=ROOT, stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if line.startswith("Storing"))
        with closing(sqlite3.connect(tmp_path / "home" / "tocsin.sqlite3")) as database:
            while not database.execute("SELECT posts FROM annotation_tally").fetchone()[0]:
                assert process.poll() is None
                time.sleep(0.002)
        process.send_signal(signal.SIGKILL)
    report = json.loads(installation.run("import", "storm", path, "--json"))
    assert report["already_there"] > 0
    assert report["added"] + report["already_there"] == 12_000
    assert len(installation.run("export", "storm").splitlines()) == 12_000
