"""What an operator sees: health, metrics, logs, and advice on settings."""

import logging

import pytest
from django.db import OperationalError
from django.test import Client, override_settings
from prometheus_client.parser import text_string_to_metric_families

from annotation import accounts, team
from jobs import service as jobs
from jobs.problem import Problem
from monitoring import hosts
from tests import provider, story
from tocsin import logs
from tocsin.commands import serve


def broken(*_):
    raise OperationalError("connection to postgres://tocsin:hunter2@db/tocsin failed")


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.DEBUG)
    caplog.handler.setFormatter(logs.Formatter())
    return caplog


def test_without_its_database_a_server_is_alive_and_not_ready(
    client, transactional_db, monkeypatch, log
):
    assert client.get("/ready").json() == {"ready": True, "queues_without_a_worker": jobs.queues()}
    monkeypatch.setattr(jobs, "unserved_queues", broken)
    assert (client.get("/health").status_code, client.get("/ready").status_code) == (200, 503)
    assert "postgres://tocsin:[hidden]@db" in log.text


def test_metrics_are_off_then_need_their_token_and_hold_no_text(manager, api, client, settings):
    assert api(manager).get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "scraper"
    assert api(manager).get("/metrics").status_code == 401

    story.add(manager.project, "Bridge collapsed")
    jobs.request("train", manager.project_id)
    api(manager).get("/api/projects/flood/posts/?text=bridge")
    client.generic("BRIDGE", "/bridge/")
    text = client.get("/metrics", headers={"Authorization": "Bearer scraper"}).text
    assert "bridge" not in text.lower()
    samples = {
        (each.name, *sorted(each.labels.values())): each.value
        for family in text_string_to_metric_families(text)
        for each in family.samples
    }
    assert samples["tocsin_posts", "flood"] == samples["tocsin_jobs", "queued", "train"] == 1
    assert samples["tocsin_queue_served", "train"] == 0
    assert samples[
        "tocsin_request_seconds_count", "/api/projects/<str:project>/posts/", "200", "GET"
    ]


def test_a_failure_names_its_request_and_never_a_link(first, monkeypatch, log):
    links = [accounts.sign_in_link(first.user, ""), team.invite(first.project, "viewer", 1, "")[1]]
    monkeypatch.setattr(accounts, "redeem", broken)
    monkeypatch.setattr(team, "invitation", broken)
    browser = Client(raise_request_exception=False)
    browser.force_login(first.user)
    for link in links:
        assert browser.get(link).status_code == 500
        assert link.split("/")[2] not in log.text
    assert "/join/[hidden]/ (GET by first at 127.0.0.1)" in log.text
    assert "hunter2" not in log.text


def test_the_fullest_log_has_no_webhooks_address_and_no_sources_token(settings, log):
    with provider.trusted_by(settings) as server:  # any server will do
        settings.OUTBOUND_HOSTS = [server.url.removeprefix("http://")]
        sent = {"Authorization": "Bearer hunter2"}
        assert hosts.request("GET", f"{server.url}/hooks/hunter2", sent).status == 200
    assert "hunter2" not in log.text


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ({"PUBLIC_URL": "https://example.org/tocsin"}, "no path"),
        ({"HTTPS": True}, "Set TOCSIN_PROXY"),
        ({"PROXY": "10.0.0.0/8"}, "one IP address"),
        ({"OIDC_ISSUER": "http://id.example.org"}, "https://"),
        ({"OIDC_ISSUER": "https://id.example.org"}, "TOCSIN_OIDC_CLIENT_ID"),
    ],
)
def test_settings_that_cannot_work_stop_the_start_with_advice(given, advice):
    with override_settings(**given), pytest.raises(Problem, match=advice):
        serve.check_settings()
