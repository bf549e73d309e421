"""Guessing is slow, and locks nobody else out."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client

from annotation import accounts, team, throttle
from annotation.models import Attempts
from frontend import door

PASSWORD = "tide over the quay"


@pytest.fixture
def people(first, second):
    for member in (first, second):
        accounts.set_password(member.user, PASSWORD)


def tries(name, password=PASSWORD, at="192.0.2.1", browser=None, **headers):
    fields = {"username": name, "password": password}
    response = (browser or Client()).post("/sign-in/", fields, REMOTE_ADDR=at, headers=headers)
    return {302: "in", 200: "wrong", 429: "wait"}[response.status_code]


def test_guessing_stops_one_address_at_one_name_for_a_while(people):
    assert {tries("first", "a guess") for _ in range(door.MOST_GUESSES)} == {"wrong"}
    assert tries("FIRST", x_forwarded_for="192.0.2.9") == "wait"
    assert (tries("second"), tries("first", at="192.0.2.2")) == ("in", "in")
    Attempts.objects.update(since=F("since") - timedelta(minutes=throttle.MINUTES))
    assert tries("first") == "in"


def test_signing_in_costs_nothing_and_earns_no_more_guesses(people, monkeypatch):
    monkeypatch.setattr(door, "MOST_BY_AN_ADDRESS", 3)
    for name in ("a", "b", "c"):
        assert (tries("first"), tries(name, "a guess")) == ("in", "wrong")
    assert tries("second") == "wait"


def test_one_ipv6_network_is_one_address(people):
    for host in range(door.MOST_GUESSES):
        tries("first", "a guess", at=f"2001:db8::{host}")
    assert tries("first", at="2001:db8::ffff") == "wait"
    assert tries("first", at="2001:db8:1::1") == "in"


def test_with_every_allowance_spent_a_known_browser_and_a_link_still_get_in(
    people, first, monkeypatch
):
    for limit in ("MOST_FOR_A_NAME", "MOST_BY_AN_ADDRESS", "MOST_WRONG_LINKS"):
        monkeypatch.setattr(door, limit, 2)
    own = Client()
    tries("first", browser=own)
    own.post("/sign-out/")
    for _ in range(2):
        tries("first", "a guess", at="127.0.0.1")
        assert Client().get("/sign-in/wrong/").status_code == 302
    assert tries("first", at="192.0.2.77") == "wait"
    assert Client().get("/sign-in/wrong/").status_code == 429
    assert Client().get("/join/wrong/").status_code == 429

    assert tries("second", at="127.0.0.1", browser=own) == "wait"  # it is known for one name
    assert tries("first", at="127.0.0.1", browser=own) == "in"
    assert Client().get(accounts.sign_in_link(first.user, "")).url == "/"
    assert Client().get(team.invite(first.project, "viewer", 1, "")[1]).status_code == 200


def test_a_known_browser_and_an_open_session_cannot_guess_forever(people):
    own = Client()
    tries("first", browser=own)
    for _ in range(door.MOST_GUESSES):
        own.post("/account/", {"action": "password", "old_password": "a guess"})
    own.post("/sign-out/")
    assert tries("first", browser=own) == "wait"


def test_an_invitation_makes_only_so_many_accounts_from_one_address(project, monkeypatch):
    monkeypatch.setattr(door, "MOST_JOININGS", 2)
    _, link = team.invite(project, "annotator", 1, "")
    fields = {"password1": PASSWORD, "password2": PASSWORD}
    answers = [Client().post(link, fields | {"username": name}).status_code for name in "abc"]
    assert answers == [302, 302, 429]


def test_guesses_at_once_on_many_connections_share_one_allowance(transactional_db):
    def guess(_):
        try:
            return tries("first", "a guess")
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(guess, range(24))).count("wrong") == door.MOST_GUESSES
