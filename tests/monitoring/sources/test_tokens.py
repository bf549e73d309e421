"""A source's access token goes to its server, and nowhere else."""

import logging

import pytest
from click.testing import CliRunner

from jobs.models import Job
from monitoring.sources import service
from tests.monitoring.sources.test_mastodon import Mastodon
from tests.monitoring.stand_in import serving
from tocsin import cli, logs

TOKEN = "Zq7-xJkV_w9Tm2LpR4sYb8NcD1fGh5AeU3oIi6KzX0v"
PAGES, API = "/projects/flood/", "/api/projects/flood/"


def working(asked):
    mastodon = Mastodon()
    mastodon.post("#flood Bridge down")
    return mastodon(asked)


# Servers that quote the token, where Tocsin may quote them.
ANSWERS = {
    "working": working,
    "refusing": lambda asked: (401, {}, f'{{"error": "Bad token {TOKEN}"}}'.encode()),
    "redirecting": lambda asked: (302, {"Location": f"ftp://127.0.0.1/{TOKEN}"}, b""),
    "cut short": lambda asked: (302, {"Location": f"ftp://127.0.0.1/{'a' * 50}{TOKEN}"}, b""),
    "garbled": lambda asked: (200, {f"No header {TOKEN}": ""}, b""),
}


@pytest.mark.parametrize("answer", ANSWERS)
def test_no_page_answer_export_command_or_log_has_it(
    project, manager, api, server, turn, caplog, answer
):
    caplog.set_level(logging.DEBUG)
    server.answer = ANSWERS[answer]
    source = turn(service.add(project, "mastodon", server.url, ["flood"], token=TOKEN))
    assert server.asked[0].headers["Authorization"] == f"Bearer {TOKEN}"
    assert source.state == ("live" if answer == "working" else "failing")

    paths = [PAGES + each for each in ("", "sources/", "sources/list/", "triage/")]
    paths += [API + each for each in ("sources/", f"sources/{source.pk}/", "jobs/", "export/")]
    responses = [api(manager).get(each) for each in paths]
    assert {each.status_code for each in responses} == {200}
    seen = [
        *(each.getvalue().decode() for each in responses),
        CliRunner().invoke(cli.main, ["source", "list", "flood", "--json"]).output,
        *map(logs.Formatter().format, caplog.records),
        str(list(Job.objects.values())),
    ]
    assert not [each for each in seen if TOKEN[:8] in each]


@pytest.mark.parametrize("fault", [{"terms": ""}, {"address": "?"}, {"token": f"{TOKEN} é"}])
def test_a_refused_form_or_request_does_not_give_it_back(manager, api, server, fault):
    sent = {"kind": "mastodon", "address": server.url, "terms": "flood", "token": TOKEN} | fault
    for path in (f"{PAGES}sources/?kind=mastodon", f"{API}sources/"):
        response = api(manager).post(path, sent, format="multipart")
        assert (response.status_code in (200, 400), TOKEN in response.text) == (True, False)
    assert not manager.project.sources.exists()


def test_it_does_not_follow_a_redirect_to_another_server(project, server, turn, settings):
    with serving(working) as other:
        settings.OUTBOUND_HOSTS = [server.host, other.host]
        server.answer = lambda asked: (302, {"Location": f"{other.url}{asked.path}?limit=1"}, b"")
        turn(service.add(project, "mastodon", server.url, ["flood"], token=TOKEN))
    assert [each.headers["Authorization"] for each in other.asked] == [None]
