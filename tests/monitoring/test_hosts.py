"""Which hosts the server may call, and how much it takes from them."""

import gzip
import itertools
import socket

import pytest

from jobs.problem import Problem
from monitoring import hosts
from tests.monitoring.stand_in import serving


@pytest.fixture
def allowed(settings):
    with serving(lambda asked: (200, {}, b"hello")) as server:
        settings.OUTBOUND_HOSTS = [server.host]
        yield server


@pytest.fixture
def other():
    with serving(lambda asked: (200, {}, b"other")) as server:
        yield server


def test_a_host_that_is_not_listed_is_not_called_and_the_operator_is_named(allowed, other):
    assert hosts.request("GET", allowed.url).body == b"hello"
    with pytest.raises(hosts.NotAllowed, match=f"add {other.host} to TOCSIN_OUTBOUND_HOSTS"):
        hosts.request("GET", other.url)
    assert not other.asked


def test_a_name_without_a_port_allows_only_the_usual_ports(other, settings):
    settings.OUTBOUND_HOSTS = ["127.0.0.1"]
    with pytest.raises(hosts.NotAllowed):
        hosts.check(other.url)


@pytest.mark.parametrize(
    "form", ["{}", "ftp://{}", "http://", "http://ann:secret@{}", "http://{}99", "http://{}/\n"]
)
def test_what_is_not_a_plain_web_address_is_refused(allowed, form):
    with pytest.raises(Problem, match="address"):
        hosts.check(form.format(allowed.host))


def test_a_redirect_is_checked_and_carries_no_token_to_another_host(allowed, other, settings):
    allowed.answer = lambda asked: (302, {"Location": other.url}, b"")
    with pytest.raises(hosts.NotAllowed, match="redirects elsewhere"):
        hosts.request("GET", allowed.url)
    assert not other.asked
    settings.OUTBOUND_HOSTS += [other.host]
    assert hosts.request("GET", allowed.url, {"Authorization": "Bearer x"}).body == b"other"
    assert "Authorization" not in other.asked[0].headers


def test_a_post_is_never_redirected_and_a_loop_ends(allowed):
    allowed.answer = lambda asked: (307, {"Location": "/again"}, b"")
    assert hosts.request("POST", allowed.url, body=b"news").status == 307
    assert [each.body for each in allowed.asked] == [b"news"]
    with pytest.raises(hosts.Unreachable, match="redirects more than 5 times"):
        hosts.request("GET", allowed.url)


def test_an_answer_is_bounded_once_unpacked(allowed):
    allowed.answer = lambda asked: (200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 5000))
    with pytest.raises(hosts.Unreachable, match="over 1,000 bytes"):
        hosts.request("GET", allowed.url, most_bytes=1000)


def test_an_answer_that_trickles_for_ever_is_given_up(allowed):
    allowed.answer = lambda asked: (200, {}, itertools.repeat(b"."))
    with pytest.raises(hosts.Unreachable, match=r"within 0\.1 seconds"):
        hosts.request("GET", allowed.url, seconds=0.1)


def test_a_closed_port_is_a_problem_in_plain_words(settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.OUTBOUND_HOSTS = [f"127.0.0.1:{closed.getsockname()[1]}"]
        with pytest.raises(hosts.Unreachable, match=r"Can't reach 127\.0\.0\.1"):
            hosts.request("GET", f"http://{settings.OUTBOUND_HOSTS[0]}")


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("120", 120), ("Sun, 01 Mar 2026 10:01:30 GMT", 90), ("2026-03-01T10:05:00Z", 300), ("x", 0)],
)
def test_a_wait_is_measured_by_the_sender_s_clock(value, seconds):
    headers = {"Date": "Sun, 01 Mar 2026 10:00:00 GMT", "Retry-After": value}
    assert hosts.seconds_until(headers, "Retry-After") == seconds
