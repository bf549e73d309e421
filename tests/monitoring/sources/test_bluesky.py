"""Jetstream, against a stand-in that plays its log from a cursor and then hangs up."""

import threading
import time
from urllib.parse import parse_qs, urlsplit

import orjson
import pytest
from websockets.sync.server import serve

from jobs.problem import Problem
from monitoring.sources import bluesky, service

POSTS = "app.bsky.feed.post"


class Jetstream:
    def __init__(self):
        self.log, self.queries, self.now = [], [], int(time.time()) * 10**6
        self.refusal, self.ignores_cursor, self.stays = None, False, False

    def event(self, did="did:plc:ann", seconds=0.5, **fields):
        self.now += int(seconds * 10**6)
        self.log.append({"did": did, "time_us": self.now, **fields})

    def commit(self, rkey, text=None, operation="create", **fields):
        commit = {"operation": operation, "collection": POSTS, "rkey": rkey}
        if text is not None:
            commit["record"] = {"text": text, "createdAt": "2026-03-01T10:00:00Z", "langs": ["en"]}
        self.event(kind="commit", commit=commit, **fields)

    def before_opening(self, connection, request):
        self.queries.append(parse_qs(urlsplit(request.path).query))
        if self.refusal:
            response = connection.respond(self.refusal[0], "")
            response.headers.update(self.refusal[1])
            return response
        return None

    def play(self, connection):
        cursor = 0 if self.ignores_cursor else int(self.queries[-1].get("cursor", [0])[0])
        for event in self.log:
            if isinstance(event, str):
                connection.send(event)
            elif event["time_us"] >= cursor:
                connection.send(orjson.dumps(event).decode())
        if self.stays:
            list(connection)


@pytest.fixture
def jetstream(settings):
    stand_in = Jetstream()
    with serve(stand_in.play, "127.0.0.1", 0, process_request=stand_in.before_opening) as server:
        settings.OUTBOUND_HOSTS = [f"127.0.0.1:{server.socket.getsockname()[1]}"]
        stand_in.url = f"ws://{settings.OUTBOUND_HOSTS[0]}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield stand_in


@pytest.fixture
def source(project, jetstream):
    return service.add(project, "bluesky", jetstream.url, ["flood, storm surge"])


def test_a_broken_connection_goes_on_from_just_before_its_cursor(source, jetstream, turn, texts):
    jetstream.commit("a", "#Flooding in Orlo")
    jetstream.commit("b", "Lunch")
    assert "closed the connection" in turn(source).error
    stopped_at = jetstream.now
    jetstream.commit("c", "Storm  surge at the quay")
    assert turn(source).added == 2
    assert texts() == ["#Flooding in Orlo", "Storm  surge at the quay"]
    assert "cursor" not in jetstream.queries[0]
    assert jetstream.queries[1]["cursor"] == [str(stopped_at - 2 * 10**6)]
    assert jetstream.queries[1]["wantedCollections"] == [POSTS]


@pytest.mark.parametrize("in_one_go", [True, False])
def test_deletions_and_edits_are_followed(source, jetstream, turn, texts, in_one_go):
    for key in "abc":
        jetstream.commit(key, f"flood {key}")
    if not in_one_go:
        turn(source)
    jetstream.commit("a", operation="delete")
    jetstream.commit("b", "flood, but quite another story", "update")
    jetstream.commit("unknown", operation="delete")
    for _ in range(2):  # the second time, it is given the last seconds again
        turn(source)
        assert sorted(texts()) == ["flood c", "flood, but quite another story"]


def test_a_deleted_account_takes_its_posts_and_a_resting_one_does_not(
    source, jetstream, turn, texts
):
    for name in ("ann", "anna", "bob"):
        jetstream.commit("3l3qo2vuowo2b", f"flood by {name}", did=f"did:plc:{name}")
    turn(source)
    jetstream.event("did:plc:ann", kind="account", account={"active": False, "status": "deleted"})
    resting = {"active": False, "status": "deactivated"}
    jetstream.event("did:plc:bob", kind="account", account=resting)
    turn(source)
    assert texts() == ["flood by anna", "flood by bob"]


def test_a_host_that_starts_too_early_brings_nothing_back(project, source, jetstream, turn, texts):
    jetstream.commit("a", "flood a")
    jetstream.commit("b", "flood b", seconds=10)
    turn(source)
    project.posts.filter(text="flood a").delete()
    jetstream.ignores_cursor = True
    turn(source)
    assert texts() == ["flood b"]


def test_a_gap_in_the_service_s_log_is_told(source, jetstream, turn):
    jetstream.commit("a", "flood a")
    turn(source)
    jetstream.commit("b", "flood b", seconds=3600)
    assert "may be missing" in turn(source).notices[0]["message"]


def test_rubbish_holds_up_nothing(source, jetstream, turn, texts):
    jetstream.log += ["not JSON", "[]"]
    jetstream.event(kind="commit", commit={"collection": POSTS, "record": 7})
    jetstream.event(kind="identity", identity={})
    jetstream.commit("\0", operation="delete")
    jetstream.commit("a", "flood \0")
    jetstream.commit("b", "flood b")
    assert (turn(source).refused, texts()) == (3, ["flood b"])


def test_posts_are_stored_while_it_is_open_and_silence_ends_it(
    source, jetstream, turn, monkeypatch
):
    monkeypatch.setattr(bluesky, "HAUL_SECONDS", 0.02)
    monkeypatch.setattr(bluesky, "SILENT_SECONDS", 0.5)
    jetstream.stays = True
    jetstream.commit("a", "flood")
    assert (turn(source).added, "gone silent" in source.error) == (1, True)


def test_a_refused_handshake_waits_and_a_redirect_is_not_followed(source, jetstream, turn):
    jetstream.refusal = 429, {"retry-after": "600"}
    assert turn(source).seconds_to_wait == pytest.approx(600, abs=20)
    jetstream.refusal = 302, {"Location": f"{jetstream.url}/elsewhere"}
    assert "redirects elsewhere" in turn(source).error
    assert len(jetstream.queries) == 2


@pytest.mark.parametrize(
    ("term", "text", "found"),
    [
        ("rain", "#Rainfall", True),
        ("rain", "the train", False),
        ("地震", "大地震で", True),
        ("straße", "STRASSE gesperrt", True),
        ("c++", "cc", False),
        ("*", "anything", True),
    ],
)
def test_words_are_found_at_the_start_of_a_word_in_any_script(term, text, found):
    assert bool(bluesky.matcher([term])(text)) == found


def test_it_needs_words_and_the_server_holds_only_a_few_streams(project, jetstream):
    with pytest.raises(Problem, match="words to look for"):
        service.add(project, "bluesky", jetstream.url)
    for word in "abcd":
        service.add(project, "bluesky", jetstream.url, [word])
    with pytest.raises(Problem, match="which is the most"):
        service.add(project, "bluesky", jetstream.url, ["e"])
