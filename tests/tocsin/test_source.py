"""`tocsin source`, and the demo's replay."""

import orjson
from click.testing import CliRunner

from annotation import projects
from tocsin import cli, demo


def source(*arguments):
    return CliRunner().invoke(cli.main, ["source", *map(str, arguments)])


def test_a_source_is_added_listed_paused_and_removed(project, tmp_path, work):
    (file := tmp_path / "drill.txt").write_text("Bridge down\nNeed water\n")
    number = source("add", "flood", "replay", file, "--speed", 0.001).stdout.strip()
    work("poll")
    source("pause", "flood", number)
    listed = f"{number}\treplay\tpaused\t1 added\tdrill.txt at 0.001×\n"
    assert source("list", "flood").stdout == listed
    source("resume", "flood", number)
    assert orjson.loads(source("list", "flood", "--json").stdout)["sources"][0]["state"] == "live"
    source("remove", "flood", number)
    assert f"has no source {number}" in source("pause", "flood", number).stderr


def test_a_folder_needs_the_operator_s_word_here_too(project, tmp_path):
    result = source("add", "flood", "folder", tmp_path)
    assert (result.exit_code, "TOCSIN_SOURCE_FOLDERS" in result.stderr) == (1, True)


def test_the_demo_goes_on_live(manager, work):
    demo.install(manager.user)
    work("poll")
    project = projects.named("demo")
    assert (project.tally.posts, project.sources.get().state) == (601, "live")
