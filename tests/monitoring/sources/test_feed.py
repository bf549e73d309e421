"""RSS and Atom, against a stand-in."""

from datetime import UTC, datetime

import pytest

from annotation import tombstones
from monitoring.sources import service
from tests.monitoring.stand_in import serving

RSS = """<?xml version="1.0" encoding="iso-8859-1"?><rss version="2.0"><channel>
<title>Alerts</title><language>es</language><ttl>5</ttl>
<item><guid>1</guid><title>Río Orlo</title><link>https://news.example/1</link>
<description>&lt;p&gt;Roads &amp;amp; bridges&lt;/p&gt;
&lt;script&gt;x()&lt;/script&gt;</description>
<pubDate>Sun, 01 Mar 2026 10:00:00 +0200</pubDate></item>
<item><guid>1</guid><title>The same guid</title></item>
<item><title>No guid</title></item></channel></rss>"""


def atom(*entries, more="", updated="2026-03-01T10:00:00Z"):
    """Each entry is an id and a title, the newest first."""
    listed = "".join(
        f"<entry><id>urn:{id}</id><title>{title}</title><updated>{updated}</updated></entry>"
        for id, title in entries
    )
    spaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0"'
    return 200, {}, f"<feed {spaces}><title>News</title>{more}{listed}</feed>".encode()


@pytest.fixture
def source(project, server):
    return service.add(project, "feed", f"{server.url}/feed?key=secret")


@pytest.fixture
def given(server, source, turn):
    """`given(answer)` takes a turn in which the feed gives that answer."""

    def serve(answer):
        server.answer = answer if callable(answer) else lambda asked: answer
        return turn(source)

    return serve


def test_entries_become_plain_posts_with_their_details(project, given, texts):
    source = given((200, {"Content-Type": "application/rss+xml"}, RSS.encode("latin-1")))
    assert texts() == ["No guid", "The same guid", "Río Orlo\n\nRoads & bridges"]
    post = project.posts.latest("pk")
    assert post.created_at == datetime(2026, 3, 1, 8, tzinfo=UTC)
    assert (post.author, post.language) == ("Alerts", "es")
    assert post.metadata == {"url": "https://news.example/1"}
    assert source.seconds_to_wait == pytest.approx(300, abs=20)
    assert "secret" not in source.name


def test_it_asks_only_for_what_has_changed(server, given):
    since = "Sun, 01 Mar 2026 10:00:00 GMT"
    given((200, {"ETag": 'W/"7"', "Last-Modified": since}, atom((1, "One"))[2]))
    given((304, {}, b""))
    assert given((304, {}, b"")).state == "live"
    sent = server.asked[-1].headers
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('W/"7"', since)


def test_an_edit_replaces_its_post_and_dropping_off_the_end_deletes_nothing(given, texts):
    given(atom((2, "Two"), (1, "One")))
    source = given(atom((3, "Three"), (2, "Two, corrected")))
    assert sorted(texts()) == ["One", "Three", "Two, corrected"]
    assert (source.added, source.edited, source.notices) == (3, 1, [])


def test_a_tombstone_deletes_for_good_unless_the_entry_is_newer(given, texts):
    tombstone = '<at:deleted-entry ref="urn:1" when="2026-03-02T00:00:00Z"/>'
    newer = atom((2, "Two"), (1, "One"), more=tombstone, updated="2026-03-03T00:00:00Z")
    given(newer)
    assert sorted(texts()) == ["One", "Two"]
    given(atom((2, "Two"), (1, "One"), more=tombstone))
    assert texts() == ["Two"]
    source = given(newer)
    assert (texts(), source.notices[0]["message"]) == (["Two"], tombstones.LEFT_OUT)


def test_it_turns_pages_back_to_the_last_entry_that_it_saw(server, given, texts):
    given(atom((1, "One"), more='<link rel="next" href="/history"/>'))
    pages = {
        "/feed": atom((4, "Four"), (3, "Three"), more='<link rel="next" href="/older"/>'),
        "/older": atom((2, "Two"), (1, "One"), more='<link rel="next" href="/history"/>'),
    }
    assert given(lambda asked: pages[asked.path]).notices == []
    assert texts() == ["One", "Two", "Three", "Four"]
    assert [each.path for each in server.asked] == ["/feed", "/feed", "/older"]


def test_a_page_on_a_host_that_is_not_allowed_is_given_up_and_the_gap_told(given, texts):
    given(atom((1, "One")))
    with serving(lambda asked: atom((2, "Two"))) as other:
        for _ in range(3):
            source = given(atom((3, "Three"), more=f'<link rel="next" href="{other.url}"/>'))
    assert (texts(), other.asked) == (["One", "Three"], [])
    assert "may be missing" in source.notices[0]["message"]


def test_two_feeds_that_number_alike_keep_their_own_posts(project, server, given, turn, texts):
    given(atom((1, "One")))
    server.answer = lambda asked: atom((1, "Uno"))
    turn(service.add(project, "feed", f"{server.url}/es"))
    assert texts() == ["One", "Uno"]


def test_an_answer_that_names_a_local_file_is_only_not_a_feed(given, texts, tmp_path):
    (local := tmp_path / "feed.xml").write_bytes(atom((1, "Local"))[2])
    assert "not RSS or Atom" in given((200, {}, bytes(local))).error
    assert texts() == []
