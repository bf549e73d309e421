"""An RSS or Atom feed, with conditional requests, RFC 5005's pages and RFC 6721's deletions."""

import calendar
import io
from collections.abc import Generator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from xml.etree import ElementTree

import feedparser
import regex

from annotation.formats.mastodon import plain_text
from annotation.records import Fields
from jobs.batches import in_batches
from jobs.problem import Problem
from monitoring import hosts
from monitoring.models.sources import Source
from monitoring.sources.haul import MOST_POSTS, Haul, digest, recall
from monitoring.sources.refusals import require_success

SECONDS, MOST_SECONDS = 60, 900  # between turns: the usual, and the most that a feed may ask for
MOST_PAGES = 5
PATIENCE = 2  # failed turns, after which an older page no longer holds up the newest
LONGEST_TEXT = 5000  # some feeds carry whole articles
_TOMBSTONES = "http://purl.org/atompub/tombstones/1.0"
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_MAX_AGE = regex.compile(r"\bmax-age=([0-9]{1,9})")


def prepare(source: Source) -> None:
    url = hosts.check(source.address).copy_with(fragment=None)
    # Without the query, which may hold a key.
    source.address, source.name = str(url), f"{url.host}{url.path}".rstrip("/")


def read(source: Source) -> Generator[Haul, None, None]:
    host, before = hosts.check(source.address).host, source.cursor
    reply = hosts.request("GET", source.address, before.get("validators"))
    if reply.status == 304:
        yield Haul(before, before.get("wait", SECONDS))
        return
    first = _parsed(host, reply)
    validators = {asked: reply.headers.get(given, "") for given, asked in _VALIDATORS.items()}
    validators = {name: each for name, each in validators.items() if each and each.isascii()}
    wait = _wait(reply.headers, first)
    deleted = _deleted(source, reply.body, first)
    posts, gap = _back_to_the_last_seen(source, host, first)
    entries = [each for each in reversed(posts) if each["id"] not in deleted]
    for some in in_batches(entries, MOST_POSTS):
        haul = Haul(before, wait)
        known = recall(source, (digest(each["id"]) for each in some))
        for fields in some:
            if record := haul.record(fields):
                haul.offer(record, known[digest(record.id)])
        yield haul
    # The validators move last: an unfinished turn must be given the same document again.
    last = Haul({"validators": validators, "wait": wait}, wait, deletions=list(deleted))
    for seen in recall(source, map(digest, deleted)).values():
        seen.state = {"deleted": True}
        last.seen += [seen] if seen.pk else []
    if gap:
        last.notices.append("Every entry in the feed was new, so earlier ones may be missing.")
    yield last


def _parsed(host: str, reply: hosts.Reply) -> Any:
    require_success(host, reply)
    headers = {"content-type": reply.headers.get("Content-Type", ""), "content-location": reply.url}
    try:
        # As a stream: the library takes anything else for the name of a file to open.
        parsed = feedparser.parse(io.BytesIO(reply.body), response_headers=headers)
    except (ValueError, OverflowError, RecursionError):
        parsed = {}
    if not parsed.get("version"):
        raise Problem(f"{host} answered with something that is not RSS or Atom. Check the address.")
    return parsed


def _back_to_the_last_seen(source: Source, host: str, page: Any) -> tuple[list[Fields], bool]:
    """The entries, the newest first, and whether they fail to reach back to one that was seen."""
    posts: dict[str, Fields] = {}
    followed = source.seen.exists()
    for turned in range(1, MOST_PAGES + 1):
        own = _posts(source, page)
        posts |= {id: each for id, each in own.items() if id not in posts}
        if not (followed and own) or any(e.pk for e in recall(source, map(digest, own)).values()):
            return list(posts.values()), False
        links = [each for each in page.feed.get("links", []) if each.get("rel") == "next"]
        if not links or turned == MOST_PAGES:
            break
        try:
            page = _parsed(host, hosts.request("GET", links[0].get("href", "")))
        except Problem:
            if source.failures < PATIENCE:
                raise
            break
    return list(posts.values()), True


def _posts(source: Source, page: Any) -> dict[str, Fields]:
    posts = {}
    for entry in page.entries:
        title = _text(entry.get("title_detail"))
        body = _text(entry.get("summary_detail")) or _text(
            next(iter(entry.get("content", [])), None)
        )
        text = body if body.startswith(title) else f"{title}\n\n{body}".strip()
        link, moment = entry.get("link", ""), _time(entry, "published") or _time(entry, "updated")
        id = _id(source, entry.get("id") or (link, title or body))
        if id in posts:  # some feeds give every entry the same one
            id = _id(source, (id, text))
        language = (entry.get("title_detail") or {}).get("language") or page.feed.get("language")
        fields = {
            "text": text[:LONGEST_TEXT],
            "created_at": moment,
            "author": entry.get("author") or _text(page.feed.get("title_detail")),
            "language": language,
            "url": link if link.startswith(("https://", "http://")) else None,
        }
        posts[id] = {"id": id} | {name: value for name, value in fields.items() if value}
    return posts


def _id(source: Source, own: object) -> str:
    """Feeds may number their entries from 1, so an id counts only within its feed."""
    return f"feed-{digest(source.address, own)}"


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return detail.value.strip() if detail.type == "text/plain" else plain_text(detail.value)


def _time(entry: Any, name: str) -> datetime | None:
    parts = dict(entry).get(f"{name}_parsed")
    if parts and 1900 <= parts[0] < 3000:
        return datetime.fromtimestamp(calendar.timegm(parts), UTC)
    return None


def _deleted(source: Source, document: bytes, page: Any) -> set[str]:
    """An entry that only drops off the feed's end is not deleted, nor one published again."""
    deleted = set()
    updated = {each.get("id"): _time(each, "updated") for each in page.entries}
    if _TOMBSTONES in page.namespaces.values():
        with suppress(ElementTree.ParseError, ValueError, TypeError):
            for each in ElementTree.fromstring(document).iter(f"{{{_TOMBSTONES}}}deleted-entry"):
                again = updated.get(each.get("ref"))
                if not (again and again > datetime.fromisoformat(each.get("when", ""))):
                    deleted.add(_id(source, each.get("ref")))
    return deleted


def _wait(headers: Mapping[str, str], page: Any) -> int:
    fresh_for = _MAX_AGE.search(headers.get("Cache-Control", ""))
    minutes = page.feed.get("ttl", "")[:9]
    asked = max(
        int(fresh_for[1]) if fresh_for else 0, 60 * int(minutes) if minutes.isdecimal() else 0
    )
    return min(max(asked, SECONDS), MOST_SECONDS)
