"""Hashtags on a Mastodon server, by its REST API.

A timeline tells of no deletion or edit, so each status is asked for again: soon at first, and then
ever more seldom.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import quote, urlencode

import orjson
import regex
from django.utils import timezone

from annotation.formats import mastodon
from annotation.formats.format import MISSHAPEN
from annotation.reading import limits
from annotation.reading.sources import Row
from annotation.records import Record
from jobs.problem import Problem
from monitoring import hosts
from monitoring.models.sources import Seen, Source
from monitoring.sources.haul import Haul, digest, recall
from monitoring.sources.refusals import Wait, refusal

SECONDS_PER_TAG = 5  # between turns: a server allows an address 300 requests in five minutes
MOST_TAGS = 4
PAGE = 40  # the API's largest
CHECKED_AT_ONCE, CHECKED_SINGLY = 20, 4  # in a turn
# Of the requests that the server still allows: what paging leaves, and what checking leaves.
SPARE_FOR_OTHERS, SPARE_FOR_NEW_POSTS = 10, 100
FIRST_CHECK, LONGEST_UNCHECKED, FOLLOWED_FOR = timedelta(minutes=1), timedelta(1), timedelta(30)
_TAG = regex.compile(r"[\w·]+")
_TOKEN = regex.compile(r"[!-~]*")


def prepare(source: Source) -> None:
    url = hosts.check(source.address if "//" in source.address else f"https://{source.address}")
    words = (word.lstrip("#").lower() for term in source.terms for word in term.split())
    source.terms = list(dict.fromkeys(words))
    if not 0 < len(source.terms) <= MOST_TAGS or not all(map(_TAG.fullmatch, source.terms)):
        raise Problem(f"Give 1 to {MOST_TAGS} hashtags, of letters, digits and underscores.")
    if not _TOKEN.fullmatch(source.token):
        raise Problem("That is not an access token. Copy it again from the server's settings.")
    source.address = f"{url.scheme}://{url.netloc.decode()}"
    source.name = f"{', '.join(f'#{tag}' for tag in source.terms)} on {url.host}"


def read(source: Source) -> Generator[Haul, None, None]:
    server, more = _Server(source), False
    for tag in source.terms:
        haul, full = _page(server, tag)
        more = more or full
        haul.behind = "Reading earlier posts" if more else ""
        haul.wait = server.wait(more)
        yield haul
    if not more and server.left > SPARE_FOR_NEW_POSTS and (checked := _check(server)):
        checked.wait = server.wait(more)
        yield checked


@dataclass
class _Server:
    source: Source
    left: float = float("inf")  # requests, by its last answer
    renewed_in: float = 0  # seconds

    @property
    def host(self) -> str:
        return self.source.address.partition("//")[2]

    def get(self, path: str, query: Sequence[tuple[str, object]] = ()) -> Any:
        """The JSON, or None if the server itself says that there is no such thing."""
        token = self.source.token
        address = f"{self.source.address}/api/v1/{path}?{urlencode(query)}"
        reply = hosts.request("GET", address, {"Authorization": f"Bearer {token}"} if token else {})
        if (left := reply.headers.get("X-RateLimit-Remaining", "")).isdecimal():
            self.left = float(left)
        self.renewed_in = hosts.seconds_until(reply.headers, "X-RateLimit-Reset")
        try:
            found = orjson.loads(reply.body)
        except orjson.JSONDecodeError:
            found = None
        # A proxy's own "not found" page must not pass for a deletion.
        if reply.status in (404, 410) and isinstance(found, dict) and "error" in found:
            return None
        if reply.status in (401, 422):
            wants = "does not accept this access token" if token else "asks for an access token"
            raise Problem(
                f"{self.host} {wants}. Remove the source, and add it again with a token that may "
                "read statuses."
            )
        if reply.status != 200:
            seconds = reply.retry_after or (self.renewed_in if reply.status == 429 else 0)
            raise refusal(self.host, reply.status, seconds)
        if found is None:
            raise self.unlike_mastodon()
        return found

    def statuses(self, path: str, query: Sequence[tuple[str, object]]) -> dict[str, Any]:
        """By id, in the order given."""
        found = self.get(path, query) or []
        try:
            return {str(each["id"]): each for each in found}
        except MISSHAPEN as error:
            raise self.unlike_mastodon() from error

    def unlike_mastodon(self) -> Problem:
        return Problem(f"{self.host} does not answer as Mastodon does. Check the source's address.")

    def wait(self, more: bool) -> float:
        usual = 0 if more else SECONDS_PER_TAG * len(self.source.terms)
        return max(usual, self.renewed_in) if self.left <= SPARE_FOR_OTHERS else usual


def _page(server: _Server, tag: str) -> tuple[Haul, bool]:
    """The statuses right after the tag's cursor, or at first its newest, and whether more wait."""
    source = server.source
    after = source.cursor.get(tag)
    query = [("limit", PAGE), *([("min_id", after)] if after else [])]
    statuses = server.statuses(f"timelines/tag/{quote(tag)}", query)
    # Ids are opaque, but the newest comes first. "0" is before the first that an unused tag gets.
    newest = next(iter(statuses), after or "0")
    haul = Haul(source.cursor | {tag: newest})
    known = recall(source, map(digest, statuses))
    for id, status in reversed(statuses.items()):
        if record := _record(server, status, haul):
            seen = known[digest(id)]
            if not seen.state:
                seen.state = {"id": id, "post": record.id, "at": timezone.now().timestamp()}
                _check_later(seen)
            haul.offer(record, seen)
    return haul, bool(after) and newest != after and len(statuses) >= PAGE


def _check(server: _Server) -> Haul | None:
    source = server.source
    due = source.seen.filter(check_at__lte=timezone.now()).order_by("check_at")[:CHECKED_AT_ONCE]
    if not due:
        return None
    haul, singly = Haul(source.cursor), 0
    try:
        found = server.statuses("statuses", [("id[]", each.state["id"]) for each in due])
    except Wait as refused:
        if refused.seconds:
            raise
        found = {}  # servers before 4.3 give only one at a time
    for seen in due:
        id = seen.state["id"]
        # Being left out of a list is too little to delete on.
        if id not in found and (singly := singly + 1) > CHECKED_SINGLY:
            continue
        try:
            status = found.get(id) or server.get(f"statuses/{quote(id, safe='')}")
        except Wait as refused:
            if refused.seconds:
                raise
            status = {}  # one status that the server can't give must not hold up the others
        _check_later(seen)
        if status is None:
            haul.deletions.append(seen.state["post"])
            seen.check_at = None
        elif status and (record := _record(server, status, haul)):
            record.id = seen.state["post"]
            haul.offer(record, seen)
        haul.seen.append(seen)
    return haul


def _check_later(seen: Seen) -> None:
    now = timezone.now()
    age = timedelta(seconds=now.timestamp() - seen.state["at"])
    later = now + min(max(age, FIRST_CHECK), LONGEST_UNCHECKED)
    seen.check_at = later if age < FOLLOWED_FOR else None


def _record(server: _Server, status: Any, haul: Haul) -> Record | None:
    try:
        [fields] = mastodon.read(Row(0, status))
    except MISSHAPEN:
        haul.refuse("A status was left out, as it is not laid out as Mastodon has it.")
        return None
    # Each server numbers a status for itself. Its URI is the same on all of them.
    uri = str(status.get("uri"))
    usable = uri.startswith(("https://", "http://")) and len(uri) <= limits.ID_CHARACTERS
    record = haul.record(fields | {"id": uri if usable else f"{server.host}/{fields['id']}"})
    if record:
        record.answers, record.split = [], ""  # a service has no say in labels
    return record
