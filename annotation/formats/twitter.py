"""Twitter/X: tweets of API v1.1, and responses of v2 as twarc2 writes them, paged or flat.

A retweet's own text is cut off at 140 characters, so it is rebuilt from the original.
"""

from collections.abc import Iterator

from annotation.formats import platforms
from annotation.formats.format import Format, Layout
from annotation.reading.sources import Row
from annotation.records import Fields

_ONLY_IN_V2 = {"__twarc", "edit_history_tweet_ids", "public_metrics", "referenced_tweets"}


def is_v1(row: Row) -> bool:
    user = row.fields.get("user")
    has_text = "text" in row.fields or "full_text" in row.fields
    return has_text and isinstance(user, dict) and "screen_name" in user


def is_v2(row: Row) -> bool:
    data = row.fields.get("data", row.fields)
    tweet = data[0] if data and isinstance(data, list) else data
    if not isinstance(tweet, dict) or "text" not in tweet or "id" not in tweet:
        return False
    if data is not row.fields and ("includes" in row.fields or "author_id" in tweet):
        return True
    return ("author_id" in tweet and isinstance(tweet.get("author"), dict)) or bool(
        _ONLY_IN_V2 & tweet.keys()
    )


def read_v1(row: Row) -> Iterator[Fields]:
    tweet = row.fields
    if not (text := _v1_text(tweet)):
        return  # a stream's notices of deletions and limits
    original = tweet.get("retweeted_status") or {}
    reposted = original.get("user", {}).get("screen_name")
    user, id = tweet.get("user") or {}, tweet.get("id_str") or tweet.get("id")
    yield platforms.post(
        tweet,
        id=id,
        text=f"RT @{reposted}: {_v1_text(original)}" if reposted else text,
        created_at=tweet.get("created_at"),
        author=user.get("screen_name"),
        repost_of_author=reposted,
        language=_language(tweet),
        url=id and _link(user.get("screen_name"), id),
        followers=user.get("followers_count"),
        verified=user.get("verified"),
        author_location=user.get("location"),
        place=(tweet.get("place") or {}).get("full_name"),
        coordinates=(tweet.get("coordinates") or {}).get("coordinates"),
    )


def read_v2(row: Row) -> Iterator[Fields]:
    data = row.fields.get("data", row.fields if "text" in row.fields else [])
    includes = row.fields.get("includes", {})
    users, tweets, places = (
        {each["id"]: each for each in includes.get(kind, [])}
        for kind in ("users", "tweets", "places")
    )

    def author_of(tweet: Fields) -> Fields:
        return tweet.get("author") or users.get(tweet.get("author_id"), {})

    for tweet in data if isinstance(data, list) else [data]:
        text, reposted = _v2_text(tweet), None
        for reference in tweet.get("referenced_tweets", []):
            if reference["type"] == "retweeted":
                original = tweets.get(reference["id"], reference)
                named = (
                    text.partition(":")[0].removeprefix("RT @") if text.startswith("RT @") else None
                )
                reposted = author_of(original).get("username") or named
                if reposted and "text" in original:
                    text = f"RT @{reposted}: {_v2_text(original)}"
        user, geo = author_of(tweet), tweet.get("geo", {})
        yield platforms.post(
            tweet,
            id=tweet["id"],
            text=text,
            created_at=tweet.get("created_at"),
            author=user.get("username") or tweet.get("author_id"),
            repost_of_author=reposted,
            language=_language(tweet),
            url=_link(user.get("username"), tweet["id"]),
            followers=user.get("public_metrics", {}).get("followers_count"),
            verified=user.get("verified"),
            author_location=user.get("location"),
            place=places.get(geo.get("place_id"), geo).get("full_name"),
            coordinates=geo.get("coordinates", {}).get("coordinates"),
        )


def _v1_text(tweet: Fields) -> str | None:
    return (
        tweet.get("extended_tweet", {}).get("full_text")
        or tweet.get("full_text")
        or tweet.get("text")
    )


def _v2_text(tweet: Fields) -> str:
    return tweet.get("note_tweet", {}).get("text") or tweet["text"]


def _language(tweet: Fields) -> str | None:
    """These codes say that no language was found."""
    code = tweet.get("lang")
    return None if code in ("und", "zxx", "qam", "qct", "qht", "qme", "qst", "art") else code


def _link(handle: str | None, id: str) -> str:
    return f"https://x.com/{handle or 'i'}/status/{id}"


V1 = Format("Twitter/X v1.1", Layout.JSON, is_v1, read_v1)
V2 = Format("Twitter/X v2", Layout.JSON, is_v2, read_v2)
