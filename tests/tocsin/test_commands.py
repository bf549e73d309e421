"""The public commands, called in this process."""

import os
import socket
from unittest.mock import Mock, patch

import orjson
import psutil
import pytest
from click.testing import CliRunner

from annotation import projects
from learning import choices, fluency
from monitoring.triage import candidates, items
from tests import story
from tests.installation import Installation
from tocsin import cli, demo, supervisor


@pytest.fixture
def tocsin(db):
    return lambda *arguments: CliRunner().invoke(cli.main, list(map(str, arguments)))


@pytest.fixture
def file(tmp_path):
    return Installation(tmp_path).file


def lines(result):
    assert result.exit_code == 0, result.output
    return [orjson.loads(line) for line in result.stdout.splitlines()]


def test_import_train_predict_evaluate_and_carry_the_model_over(tocsin, file, encoder, tmp_path):
    test = file("test.jsonl", story.records(9, split="test", first=60))
    tocsin("import", "storm", file("train.jsonl", story.records(60)), test)
    trained = tocsin("train", "storm", "--encoder", encoder, "--epochs", 15)
    assert "FAC-BERT v1 is live" in trained.stdout
    assert "on 9 test posts" in trained.stdout

    posts = story.records(6, first=100)
    predicted = lines(tocsin("predict", "storm", file("new.jsonl", posts + posts[:1])))
    assert [each["id"] for each in predicted] == [post.id for post in posts + posts[:1]]
    assert [each["label"] for each in predicted[:6]] == [
        post.answers[0].labels[0] for post in posts
    ]
    for post, each in zip(posts, predicted, strict=False):
        assert sum(each["scores"].values()) == pytest.approx(1, abs=1e-4)
        assert len(each["attention"]) == len(post.text.split())
        assert each["rationales"]
    assert projects.named("storm").posts.count() == 69

    untidy = tmp_path / "untidy.csv"
    untidy.write_text('text,date,rationales\nbridge collapsed,01/02/2026,"[[0, 99]]"\n')
    assert lines(tocsin("predict", "storm", untidy))[0]["label"] == "damage"

    [scores] = lines(tocsin("evaluate", "storm", "--json"))
    assert (scores["posts"], scores["macro_f1"]) == (9, 1)
    assert "Comprehensiveness" in tocsin("evaluate", "storm", test).stdout
    assert "60 posts have the" in tocsin("evaluate", "storm", tmp_path / "train.jsonl").stderr

    tocsin("model", "export", "storm", tmp_path / "storm.model")
    assert "is live in quake" in tocsin("model", "import", "quake", tmp_path / "storm.model").stdout
    assert lines(tocsin("predict", "quake", tmp_path / "new.jsonl")) == predicted


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "nowhere"], "There is no project “nowhere”. The projects are: flood."),
        (["train", "flood"], "Too few labels"),
        (["predict", "flood", __file__], "no model yet"),
        (["evaluate", "flood", "--version", 3], "no version 3"),
        (["model", "import", "fresh", __file__], "not a Tocsin model"),
        (["export", "flood", "-o", "posts.tsv"], "would hold JSONL"),
        (["export", "flood", "--annotator", "nobody"], "Nobody called"),
        (["summarize", "flood", "--output", "today.pdf"], "would hold Markdown"),
        (["summarize", "flood", "--save", "Six", "--output", f"{__file__}/a.md"], "Can't write"),
        (["login-link", "nobody"], "no user “nobody”"),
    ],
)
def test_a_failure_is_one_line_on_stderr(project, tocsin, arguments, cause):
    result = tocsin(*arguments)
    [line] = result.stderr.removeprefix("Checking the model\n").splitlines()
    assert (result.exit_code, result.stdout, cause in line) == (1, "", True)
    assert projects.find("fresh") is None
    assert not project.briefings.exists()


def test_a_mistyped_command_is_one_line_too(tocsin):
    assert tocsin("train").stderr == "Error: Missing argument 'PROJECT'.\n"


def test_a_login_link_signs_the_owner_in_once(project, tocsin, client):
    link = tocsin("login-link", "--url", "http://testserver").stdout.strip()
    assert client.get(link).url == "/"
    assert client.get(link).url == "/sign-in/"


def test_lan_answers_to_this_machines_addresses_and_invites_by_the_wifis(tocsin, monkeypatch):
    interfaces = {"lo": "127.0.0.1", "vm": "172.17.0.1", "wifi": "192.168.1.20"}
    addresses = {k: [Mock(family=socket.AF_INET, address=v)] for k, v in interfaces.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(interfaces, Mock(isup=True)))
    monkeypatch.setattr(socket, "create_server", lambda at, **_: Mock(getsockname=lambda: at))
    children_see = {}
    monkeypatch.setattr(supervisor, "supervise", lambda children: children_see.update(os.environ))
    with patch.dict(os.environ):
        assert "http://192.168.1.20:8000" in tocsin("serve", "--lan").stdout
    assert children_see["TOCSIN_URL"] == "http://192.168.1.20:8000"
    assert children_see["TOCSIN_HOSTS"].endswith(",192.168.1.20,172.17.0.1")


def test_the_demo_is_installed_once_and_says_what_it_is(manager):
    demo.install(manager.user)
    demo.install(manager.user)
    project = projects.named("demo")
    assert (project.tally.posts, project.classes.count()) == (600, 10)
    assert "model-written and model-labelled" in project.guidelines


def test_the_demo_has_few_alerts_and_no_warning_about_its_languages(manager):
    demo.install(manager.user)
    project = projects.named("demo")
    assert project.priorities
    assert not project.labels.filter(priority="").exists()
    texts = candidates.weighed(items.scale_of(project), project.labels.values_list("pk", flat=True))
    assert 10 < sum(each.urgency >= project.alert_level for each in texts) < 30
    assert not fluency.warning(choices.encoder(project), project.tally.languages)
