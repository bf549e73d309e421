"""What a team gets from the wheel, the compose file and docs/guides/serving.md."""

import re
import runpy
import shutil
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest
import requests
from django.test import override_settings

from annotation import accounts
from frontend import door
from tests import services, story
from tests.installation import ROOT, Installation
from tests.services import until
from tests.tocsin import deployment
from tocsin import security

HTTPS = {"TOCSIN_URL": "https://tocsin.example.org", "TOCSIN_PROXY": "127.0.0.1"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return deployment.install_wheel(tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def team(wheel, encoder, tmp_path_factory):
    if not (services.postgres_programs() and all(map(shutil.which, ["redis-server", "caddy"]))):
        pytest.skip("PostgreSQL, Redis or Caddy is not installed.")
    folder = tmp_path_factory.mktemp("team")
    with deployment.Deployment(folder, wheel[1], TOCSIN_ENCODERS=encoder).up() as running:
        yield running


@pytest.fixture
def browser(team):
    with requests.Session() as session:
        session.verify, session.trust_env = str(team.certificate), False
        yield session


def test_the_wheel_holds_every_file_of_every_package(wheel):
    source, site = wheel
    packages = [each.parent for each in source.glob("*/__init__.py")]
    files = [each.relative_to(source) for package in packages for each in package.rglob("*.*")]
    assert Path("frontend/templates/frontend/base.html") in files
    assert [each for each in files if not (site / each).exists() and each.suffix != ".md"] == []


def test_with_an_https_address_djangos_deployment_check_passes(tmp_path):
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    subprocess.run(command, env=Installation(tmp_path, **HTTPS).env, cwd=ROOT, check=True)


@pytest.mark.parametrize("url", ["", "http://192.168.1.20:8000"])
def test_on_loopback_and_a_local_network_nothing_asks_for_https(url, first, client, monkeypatch):
    monkeypatch.setenv("TOCSIN_URL", url)
    found = {k: v for k, v in runpy.run_path(security.__file__).items() if k.isupper()}
    with override_settings(**found):
        home = client.get(accounts.sign_in_link(first.user, ""), follow=True)
    assert (home.wsgi_request.user, home.wsgi_request.scheme) == (first.user, "http")
    assert not any(cookie["secure"] for cookie in client.cookies.values())


@pytest.mark.parametrize("name", ["POSTGRES_PASSWORD", "REDIS_PASSWORD"])
def test_the_compose_file_has_no_default_password(name):
    other = {"POSTGRES_PASSWORD": "given", "REDIS_PASSWORD": "given"}
    del other[name]
    with pytest.raises(KeyError, match=name):
        deployment.compose(other)


@pytest.mark.services
def test_the_loop_runs_over_https_through_real_workers(team, browser, encoder):
    link = team.run("tocsin", "login-link")
    home = browser.get(link)
    assert (home.url, "max-age=" in home.headers["Strict-Transport-Security"]) == (
        f"{team.url}/",
        True,
    )
    assert all(cookie.secure for cookie in browser.cookies)
    browser.headers.update({"Origin": team.url, "X-CSRFToken": browser.cookies["tocsin_csrf"]})

    def call(method, path, body=None):
        response = browser.request(method, f"{team.url}/api/projects/{path}", json=body)
        assert response.ok, response.text
        return response.json()

    def at_rest():
        jobs = call("GET", "flood/jobs/")["jobs"]
        assert not [job for job in jobs if job["error"]]
        return all(job["finished_at"] for job in jobs)

    call("POST", "", {"name": "flood", "encoder": encoder, "retrain_every": 0})
    posts = story.records(60) + story.records(30, labelled=False, first=60)
    team.run("tocsin", "import", "flood", Installation(team.folder).file("posts.jsonl", posts))
    call("POST", "flood/train/", {"epochs": 15})
    until(lambda: at_rest() and call("GET", "flood/posts/?predicted=needs&text=need")["posts"])
    until(at_rest)
    [card] = call("POST", "flood/next/", {"count": 1})["posts"]
    assert "v1" in card["suggestion"]["by"]
    answer = {"post": card["id"], "labels": card["suggestion"]["labels"], "next": 1}
    assert call("POST", "flood/annotations/", answer)["next"]["progress"]["labels"] == 61
    assert call("POST", "flood/probe/", {"text": "bridge collapsed"})["label"] == "damage"
    asked = call("POST", "flood/briefings/", {"labels": ["damage"], "words": 30})
    assert until(lambda: call("GET", f"flood/briefings/{asked['id']}/")["latest"])["posts"]
    at_rest()

    page = browser.get(f"{team.url}/projects/flood/annotate/").text
    assert {
        browser.get(team.url + each).status_code for each in re.findall('/static/[^"#]+', page)
    } == {200}
    mapped = [
        each.path
        for child in psutil.Process(team.web.pid).children()
        for each in child.memory_maps()
    ]
    assert [any(name in path for path in mapped) for name in ("onnxruntime", "libtorch")] == [
        True,
        False,
    ]
    assert not list(team.folder.rglob("*.sqlite3"))
    log = team.log.read_text()
    assert "Signed in (GET by owner" in log
    assert not [each for each in [link.split("/")[-2], *team.passwords.values()] if each in log]


@pytest.mark.services
def test_only_the_proxy_is_believed_about_a_visitor(team, browser):
    def direct(peer, visitor):
        connection = HTTPConnection("127.0.0.1", team.port, source_address=(peer, 0))
        headers = {"X-Forwarded-Proto": "https", "X-Forwarded-For": visitor}
        connection.request("GET", "/sign-in/wrong/", headers=headers)
        with connection.getresponse() as response:
            return response.status

    assert direct("127.0.0.2", "192.0.2.1") == 301  # to https
    for number in range(door.MOST_WRONG_LINKS + 1):
        forged = {"X-Forwarded-For": f"192.0.2.{number}"}
        last = browser.get(f"{team.url}/sign-in/wrong/", headers=forged, allow_redirects=False)
    assert (last.status_code, direct("127.0.0.1", "192.0.2.1")) == (429, 302)


@pytest.mark.services
def test_the_proxy_logs_no_link_while_tocsin_is_down(team, browser):
    team.web.terminate()  # for good, so this test stays the last
    team.web.wait(30)
    assert browser.get(f"{team.url}/sign-in/{'s' * 32}/").status_code == 502
    until(lambda: "/sign-in/hidden/" in team.log.read_text(), 10)
    assert "s" * 32 not in team.log.read_text()
