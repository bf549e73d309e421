"""A hashtag, against a stand-in that pages and answers as Mastodon's documentation says."""

from datetime import UTC, datetime, timedelta

import orjson
import pytest
from django.utils import timezone

from jobs.problem import Problem
from monitoring.sources import service

NOT_FOUND = 404, {}, b'{"error": "Record not found"}'


class Mastodon:
    def __init__(self):
        self.statuses, self.headers, self.gives_several = {}, {}, True

    def post(self, text, id=None):
        id = id or max(self.statuses, default=95) + 1  # ids soon gain a digit
        self.statuses[id] = {
            "id": str(id),
            "uri": f"https://origin.example/statuses/{id}",
            "created_at": "2026-03-01T10:00:00.000Z",
            "content": f"<p>{text}</p>",
            "account": {"acct": "ann@origin.example", "followers_count": 7},
        }
        return id

    def __call__(self, asked):
        path = asked.path.removeprefix("/api/v1/")
        if path.startswith("timelines/tag/"):
            tag, limit = path.rpartition("/")[2], min(int(asked.query["limit"][0]), 40)
            ids = [id for id, each in sorted(self.statuses.items()) if f"#{tag}" in each["content"]]
            if not ids:
                return NOT_FOUND
            after = asked.query.get("min_id")
            ids = [id for id in ids if id > int(after[0])][:limit] if after else ids[-limit:]
            found = [self.statuses[id] for id in reversed(ids)]
        elif path == "statuses":
            if not self.gives_several:
                return 404, {}, b"<html>Not found</html>"
            found = [
                self.statuses[int(id)] for id in asked.query["id[]"] if int(id) in self.statuses
            ]
        elif not (found := self.statuses.get(int(path.removeprefix("statuses/")))):
            return NOT_FOUND
        return 200, self.headers, orjson.dumps(found)


@pytest.fixture
def mastodon(server):
    server.answer = Mastodon()
    return server.answer


@pytest.fixture
def source(project, server, mastodon):
    return service.add(project, "mastodon", server.url, ["#Flood"])


def time_to_check(source):
    source.seen.exclude(check_at=None).update(check_at=timezone.now())


def test_it_starts_at_the_newest_page_and_then_misses_nothing(source, mastodon, turn, texts):
    for number in range(50):
        mastodon.post(f"#flood {number}")
    turn(source)
    for number in range(50, 145):
        mastodon.post(f"#flood {number}")
    mastodon.post("#football")
    assert turn(source).state == "live"
    assert texts() == [f"#flood {number}" for number in range(10, 145)]
    assert turn(source).added == 135


def test_a_tag_that_nobody_has_used_yet_is_followed_from_its_first_post(source, mastodon, turn):
    assert turn(source).state == "live"
    for number in range(45):
        mastodon.post(f"#flood {number}")
    assert turn(source).added == 45


def test_a_status_with_two_followed_tags_is_one_post(project, server, mastodon, turn, texts):
    mastodon.post("#flood #storm &amp; more")
    mastodon.post("#storm")
    turn(service.add(project, "mastodon", server.url, ["#flood #storm"]))
    assert texts() == ["#flood #storm & more", "#storm"]
    post = project.posts.earliest("pk")
    assert (post.external_id, post.author, post.metadata["followers"]) == (
        "https://origin.example/statuses/96",
        "ann@origin.example",
        7,
    )


@pytest.mark.parametrize("gives_several", [True, False])
def test_deletions_and_edits_are_followed(source, mastodon, turn, texts, gives_several):
    mastodon.gives_several = gives_several
    gone, edited, _ = (
        mastodon.post(f"#flood {each}") for each in ("my address", "3 hurt", "stays")
    )
    turn(source)
    del mastodon.statuses[gone]
    mastodon.post("#flood 12 hurt", edited)
    time_to_check(source)
    turn(source)
    assert texts() == ["#flood stays", "#flood 12 hurt"]
    assert (source.added, source.deleted, source.edited) == (3, 1, 1)
    assert source.seen.filter(check_at__gt=timezone.now()).count() == 2


@pytest.mark.parametrize("status", [404, 500])
def test_only_the_server_s_own_word_deletes(source, server, mastodon, turn, texts, status):
    mastodon.post("#flood")
    turn(source)
    server.answer = lambda asked: mastodon(asked) if "tag" in asked.path else (status, {}, b"<p>")
    time_to_check(source)
    turn(source)
    assert texts() == ["#flood"]


def test_it_stops_before_the_rate_limit_until_that_is_reset(source, server, mastodon, turn):
    mastodon.post("#flood")
    turn(source)
    for _ in range(100):
        mastodon.post("#flood")
    reset = datetime.now(UTC) + timedelta(seconds=200)
    mastodon.headers = {"X-RateLimit-Remaining": "3", "X-RateLimit-Reset": reset.isoformat()}
    assert (turn(source).added, source.state, len(server.asked)) == (41, "behind", 2)
    assert source.seconds_to_wait == pytest.approx(200, abs=20)


def test_a_refusal_waits_for_as_long_as_it_is_told(source, server, turn):
    server.answer = lambda asked: (429, {"Retry-After": "900"}, b"{}")
    assert "asks for fewer requests" in turn(source).error
    assert source.seconds_to_wait == pytest.approx(900, abs=20)


def test_a_token_is_sent_and_its_lack_is_explained(project, server, source, turn):
    server.answer = lambda asked: (401, {}, b'{"error": "The access token is invalid"}')
    assert "asks for an access token" in turn(source).error
    turn(service.add(project, "mastodon", server.url, ["storm"], token="s3cret"))
    assert server.asked[-1].headers["Authorization"] == "Bearer s3cret"


@pytest.mark.parametrize("body", [b"<html>", b'{"a": 1}', b"[1]"])
def test_another_kind_of_site_is_named_as_such(source, server, turn, body):
    server.answer = lambda asked: (200, {}, body)
    assert "does not answer as Mastodon does" in turn(source).error


def test_a_bad_status_is_counted_and_holds_up_no_other(source, mastodon, turn, texts):
    del mastodon.statuses[mastodon.post("#flood")]["account"]
    mastodon.post("#flood \0")
    mastodon.statuses[mastodon.post("#flood good")]["label"] = "damage"
    assert (turn(source).refused, texts()) == (2, ["#flood good"])
    assert not source.project.labels.exists()


@pytest.mark.parametrize("terms", [[], ["a b c d e"], ["../admin"]])
def test_only_a_few_real_hashtags_are_accepted(project, server, terms):
    with pytest.raises(Problem, match="1 to 4 hashtags"):
        service.add(project, "mastodon", server.url, terms)
