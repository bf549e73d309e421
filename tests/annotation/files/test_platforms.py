"""Invented posts, in the shapes that platforms export."""

import json

import pytest

from annotation.reading import checking
from tests.annotation.files.test_tables import zipped

LONG = "The bridge at Orlo is down and the road to Vesna is under water. " * 3 + "Avoid both."
CUT = f"RT @orlo_news: {LONG}"[:139] + "…"
WHEN = "2026-03-14T10:30:00Z"
RETWEET = {
    "id": "1294030472427835393",
    "text": f"RT @orlo_news: {LONG}",
    "created_at": WHEN,
    "author": "ana",
    "repost_of_author": "orlo_news",
    "language": "en",
    "url": "https://x.com/ana/status/1294030472427835393",
}


@pytest.mark.parametrize(
    "long", [{"full_text": LONG}, {"text": "…", "extended_tweet": {"full_text": LONG}}]
)
def test_a_v1_retweet_gets_the_whole_of_its_original(read, file, long):
    tweet = {
        "id": 1294030472427835400,
        "id_str": RETWEET["id"],
        "text": CUT,
        "created_at": "Sat Mar 14 10:30:00 +0000 2026",
        "lang": "en",
        "user": {"screen_name": "ana"},
        "retweeted_status": {"user": {"screen_name": "orlo_news"}, **long},
    }
    stream = read(file("a.jsonl", [{"limit": {"track": 7}}, tweet | {"label": "damage"}]))
    assert (stream, stream.report.without_text) == ([RETWEET | {"label": "damage"}], 1)
    assert read(file("a.json", json.dumps({"statuses": [tweet], "search_metadata": {}}))) == [
        RETWEET
    ]


def test_v2_pages_streams_and_flat_tweets_agree(read, file):
    ana, news = {"id": "1", "username": "ana"}, {"id": "2", "username": "orlo_news"}
    original = {"id": "9", "author_id": "2", "text": "…", "note_tweet": {"text": LONG}}
    reference = {"type": "retweeted", "id": "9"}
    tweet = {"id": RETWEET["id"], "text": CUT, "created_at": WHEN, "lang": "en", "author_id": "1"}
    tweet["referenced_tweets"] = [reference]
    includes = {"users": [ana, news], "tweets": [original]}
    flat = tweet | {"author": ana, "referenced_tweets": [reference | original | {"author": news}]}
    for rows in (
        [{"data": [tweet], "includes": includes}, {"meta": {"result_count": 0}}],
        [{"data": tweet, "includes": includes}],
        [flat],
    ):
        assert read(file("a.jsonl", rows)) == [RETWEET]


def test_a_mastodon_boost_has_the_originals_text_without_its_markup(read, file):
    link = '<a href="x"><span class="invisible">https://</span><span>example.org/map</span></a>'
    original = {
        "content": f"<p>Roads &amp; rail<br>are shut</p><p>{link}</p>",
        "spoiler_text": "Flood",
        "account": {"acct": "news@example.org"},
        "language": "en",
        "url": "https://example.org/@news/4",
    }
    boost = {
        "id": "5",
        "created_at": WHEN,
        "content": "",
        "account": {"acct": "ana"},
        "reblog": original,
    }
    assert read(file("a.json", json.dumps([boost]))) == [
        {
            "id": "5",
            "text": "Flood\n\nRoads & rail\nare shut\n\nhttps://example.org/map",
            "created_at": WHEN,
            "author": "ana",
            "repost_of_author": "news@example.org",
            "language": "en",
            "url": "https://example.org/@news/4",
        }
    ]


def test_bluesky_posts_reposts_and_jetstream_events(read, file):
    uri = "at://did:plc:abc/app.bsky.feed.post/3k"
    record = {"text": "Bridge down", "createdAt": WHEN, "langs": ["en"]}
    view = {
        "uri": uri,
        "author": {"handle": "news.example"},
        "record": record,
        "labels": [{"val": "x"}],
    }
    reason = {
        "by": {"did": "did:plc:def", "handle": "ana.example"},
        "indexedAt": "2026-03-15T00:00:00Z",
    }
    post, repost = read(
        file("a.json", json.dumps({"feed": [{"post": view}, {"post": view, "reason": reason}]}))
    )
    assert post == {
        "id": uri,
        "text": "Bridge down",
        "created_at": WHEN,
        "author": "news.example",
        "language": "en",
        "url": "https://bsky.app/profile/news.example/post/3k",
    }
    assert (repost["author"], repost["repost_of_author"]) == ("ana.example", "news.example")
    assert repost["id"] != uri

    event = {"did": "did:plc:abc", "time_us": 1773484200000000}
    forged = {
        "collection": "app.bsky.feed.post",
        "rkey": "3k",
        "record": record | {"createdAt": "0000-01-01T00:00:00Z"},
    }
    like = {"collection": "app.bsky.feed.like", "rkey": "3l", "record": {}}
    [streamed] = read(file("a.jsonl", [event | {"commit": like}, event | {"commit": forged}]))
    assert (streamed["id"], streamed["created_at"]) == (uri, WHEN)


def test_a_post_with_an_impossible_time_is_kept_without_one(read, file):
    never = "0000-10-14T15:06:10.730Z"
    view = {"uri": "at://a/b/3k", "author": {"handle": "ana.example"}, "indexedAt": never}
    posts = read(file("a.jsonl", [view | {"record": {"text": "Bridge down", "createdAt": never}}]))
    assert [(each.get("created_at"), each["original_created_at"]) for each in posts] == [
        (None, never)
    ]
    assert list(posts.report.notes) == [checking.NO_TIME]


def test_telegram_chats_keep_their_numbers_apart(read, file):
    message = {
        "id": 1,
        "type": "message",
        "date": "2026-03-14T18:30:00",
        "date_unixtime": "1773484200",
    }
    message |= {"from": "Ana", "from_id": "user1", "forwarded_from": "Orlo News"}
    message["text"] = ["Bridge ", {"type": "bold", "text": "down"}]
    joined = {"id": 2, "type": "service", "actor": "Bo", "text": ""}
    chats = [
        {"name": "Orlo", "type": "public_channel", "id": id, "messages": [message, joined]}
        for id in (7, 8)
    ]
    first = {
        "id": "7/1",
        "text": "Bridge down",
        "created_at": WHEN,
        "author": "Ana",
        "repost_of_author": "Orlo News",
        "chat": "Orlo",
        "url": "https://t.me/c/7/1",
    }
    assert read(file("result.json", json.dumps(chats[0], indent=1))) == [first]
    account = {"about": "", "contacts": {"list": [{"first_name": "Bo"}]}, "chats": {"list": chats}}
    assert [post["id"] for post in read(file("result.json", json.dumps(account, indent=1)))] == [
        "7/1",
        "8/1",
    ]


@pytest.mark.parametrize(
    ("start", "notice"),
    [
        ("14/03/2026, 18:30 - ", "<Media omitted>"),
        ("3/14/26, 6:30\u202fPM - ", "This message was deleted"),
        ("14/3/26 6:30\u00a0p.\u00a0m. - ", "<Multimedia omitido>"),
        ("[14.03.26, 18:30:00] ", "\u200eimage omitted"),
        ("\u200e[2026-03-14, 6:30:00 PM] ", "\u200e<attached: 1-PHOTO.jpg>"),
    ],
)
def test_whatsapp_chats_from_several_phones(read, file, start, notice):
    lines = [
        "Bo joined",
        "Ana: Bridge down: avoid it\r\n\r\nUse the ferry",
        f"Bo: {notice}",
        "Bo: ok",
        "Bo: ok",
    ]
    chat = "".join(f"{start}{line}\r\n" for line in lines)
    posts = read(
        file("chat.zip", zipped({"_chat.txt": chat, "1-PHOTO.jpg": "x"})), time_zone="Asia/Manila"
    )
    assert [(post["author"], post["text"], post["created_at"]) for post in posts] == [
        ("Ana", "Bridge down: avoid it\n\nUse the ferry", WHEN),
        *[("Bo", "ok", WHEN)] * 2,
    ]
    assert (len({post["id"] for post in posts}), posts.report.without_text) == (3, 2)


def test_a_misshapen_row_of_a_platform_is_refused_not_a_crash(read, file):
    status = {"id": "1", "content": "<p>Fine</p>", "account": {"acct": "ana"}}
    posts = read(file("a.jsonl", [status, {"id": "2", "content": "x"}]), skip_refused=True)
    assert "not laid out as Mastodon" in posts.report.refusals[0]["cause"]
