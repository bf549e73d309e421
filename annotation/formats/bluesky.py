"""Bluesky: posts and feed items from its API, and events from Jetstream."""

from collections.abc import Iterator

from annotation.formats.format import Format, Layout
from annotation.formats.platforms import post
from annotation.reading.sources import Row
from annotation.records import Fields

POSTS = "app.bsky.feed.post"


def recognises(row: Row) -> bool:
    view = row.fields.get("post", row.fields)
    if "did" in row.fields and "time_us" in row.fields:
        return True
    return isinstance(view, dict) and "record" in view and str(view.get("uri")).startswith("at://")


def read(row: Row) -> Iterator[Fields]:
    item = row.fields
    if "time_us" in item:
        commit = item.get("commit", {})
        if commit.get("collection") == POSTS and "record" in commit:
            uri = f"at://{item['did']}/{POSTS}/{commit['rkey']}"
            yield _post(uri, commit["record"], item["did"], item["time_us"])
        return
    view, reason = item.get("post", item), item.get("reason") or {}
    if "record" not in view:
        return  # deleted, or blocked
    found = _post(view["uri"], view["record"], view["author"]["handle"], view.get("indexedAt"))
    if "by" in reason:
        found |= {
            "id": reason.get("uri") or f"{view['uri']}/reposted-by/{reason['by']['did']}",
            "created_at": reason.get("indexedAt"),
            "author": reason["by"]["handle"],
            "repost_of_author": found["author"],
        }
    yield found


def _post(uri: str, record: Fields, author: str, seen_at: object) -> Fields:
    # Authors write `createdAt` themselves, and some give the year 0 or 9999.
    claimed = record.get("createdAt", "")
    # Bluesky's own `labels` are moderation marks, so nothing is carried over from its objects.
    return post(
        {},
        id=uri,
        text=record.get("text"),
        created_at=claimed if claimed.startswith(("19", "20")) else seen_at,
        author=author,
        language=next(iter(record.get("langs") or []), None),
        url=f"https://bsky.app/profile/{author}/post/{uri.rpartition('/')[2]}",
    )


BLUESKY = Format("Bluesky", Layout.JSON, recognises, read)
