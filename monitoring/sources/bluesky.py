"""Bluesky's Jetstream: every post on the network over a WebSocket, sifted here by words.

A turn holds its connection for minutes and yields each second, as connecting costs the service a
search through its log.
"""

import socket
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from typing import Any

import orjson
import regex
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from annotation.formats import bluesky
from annotation.formats.format import MISSHAPEN
from annotation.reading.sources import Row
from annotation.words import UNSPACED
from jobs.problem import Problem
from monitoring import hosts
from monitoring.models.sources import Source
from monitoring.sources.haul import MOST_POSTS, Haul
from monitoring.sources.refusals import refusal

EVERYTHING = "*"
MOST_TERMS = 100
MOST_STREAMS = 4  # on one server: each keeps a worker's thread, and reads the whole network
TURN_SECONDS, HAUL_SECONDS = 600, 1
SILENT_SECONDS = 30  # the network is never quiet for so long
LARGEST_EVENT = 1 << 20
SECOND = 1_000_000  # a cursor is Unix time in microseconds
REWIND = 2 * SECOND  # as Jetstream advises, for a playback without gaps
GAP = 60 * SECOND
_SCHEMES = ("wss", "ws")
_SPACED = regex.compile(rf"(?![{UNSPACED}])\w")


def prepare(source: Source) -> None:
    address = source.address if "//" in source.address else f"wss://{source.address}"
    url = hosts.check(address, _SCHEMES)
    if not 0 < len(source.terms) <= MOST_TERMS:
        raise Problem(f"Give 1 to {MOST_TERMS} words to look for, or {EVERYTHING} for every post.")
    if Source.objects.filter(kind=Source.Kind.BLUESKY).count() >= MOST_STREAMS:
        raise Problem(
            f"This server has {MOST_STREAMS} Bluesky sources, which is the most. Remove one: a "
            "single source can look for many words."
        )
    path = "/subscribe" if url.path == "/" else url.path
    source.address = str(url.copy_with(path=path, query=None, fragment=None))
    source.name = "Every post" if EVERYTHING in source.terms else ", ".join(source.terms)


def read(source: Source) -> Generator[Haul, None, None]:
    wanted, resumed = matcher(source.terms), source.cursor.get("time_us", 0)
    start = resumed and resumed - REWIND
    host = hosts.check(source.address, _SCHEMES).host
    with _connected(source.address, start) as stream:
        began = heard = time.monotonic()
        while time.monotonic() - began < TURN_SECONDS:
            haul, closed = Haul(dict(source.cursor)), False
            try:
                for event in _events(stream, haul):
                    heard = time.monotonic()
                    if event["time_us"] >= start:  # some hosts begin well before the cursor
                        _advance(haul, event["time_us"])
                        _apply(event, wanted, source, haul)
            except ConnectionClosed:
                closed = True
            if haul != Haul(source.cursor):
                yield haul
            if closed:
                raise Problem(f"{host} closed the connection. Tocsin goes on where it stopped.")
            if time.monotonic() - heard > SILENT_SECONDS:
                raise Problem(f"{host} has gone silent. Tocsin goes on where it stopped.")


def matcher(terms: Sequence[str]) -> Callable[[str], object]:
    """Finds terms at the start of a word, in any case: rain in #Rainfall, but not in train."""
    if EVERYTHING in terms:
        return bool
    patterns = [
        (r"(?<![\p{L}\p{N}])" if _SPACED.match(term) else "")
        + r"\s+".join(map(regex.escape, term.split()))
        for term in terms
    ]
    return regex.compile("|".join(patterns), regex.IGNORECASE | regex.FULLCASE).search


@contextmanager
def _connected(address: str, cursor: int) -> Iterator[ClientConnection]:
    url = hosts.check(address, _SCHEMES)
    query = {"wantedCollections": bluesky.POSTS, "maxMessageSizeBytes": str(LARGEST_EVENT)}
    url = url.copy_with(params=query | ({"cursor": str(cursor)} if cursor else {}))
    place = url.raw_host.decode(), url.port or (443 if url.scheme == "wss" else 80)
    with ExitStack() as stack:
        try:
            # Given a socket, the library follows no redirect, which could lead anywhere.
            line = stack.enter_context(socket.create_connection(place, hosts.MOST_SECONDS))
            line.settimeout(None)
            opening = connect(
                str(url),
                sock=line,
                user_agent_header=hosts.USER_AGENT,
                open_timeout=hosts.MOST_SECONDS,
                close_timeout=1,
                max_size=LARGEST_EVENT,
                ping_interval=None,  # a pong would queue behind a long playback
            )
            stream = stack.enter_context(opening)
        except InvalidStatus as error:
            headers = {name.title(): value for name, value in error.response.headers.raw_items()}
            seconds = hosts.seconds_until(headers, "Retry-After")
            raise refusal(url.host, error.response.status_code, seconds) from error
        except (OSError, WebSocketException) as error:
            raise hosts.unreachable(url.host, error) from error
        except ValueError as error:
            raise Problem(f"{url.host} redirects elsewhere. Give the stream's address.") from error
        yield stream


def _events(stream: ClientConnection, haul: Haul) -> Iterator[dict[str, Any]]:
    """Until the haul is due, or full."""
    end = time.monotonic() + HAUL_SECONDS
    while (left := end - time.monotonic()) > 0 and len(haul.posts) < MOST_POSTS:
        try:
            event = orjson.loads(stream.recv(left))
            if isinstance(event["time_us"], int) and event["time_us"] < 1 << 52:
                yield event
        except TimeoutError:
            return
        except MISSHAPEN:
            haul.refuse("A message was left out, as it is not an event of Jetstream's.")


def _advance(haul: Haul, moment: int) -> None:
    last = haul.cursor.get("time_us", 0)
    if last and moment - last > GAP:
        since, until = (datetime.fromtimestamp(each / SECOND, UTC) for each in (last, moment))
        haul.notices.append(
            f"Jetstream had nothing from {since:%d %b %H:%M} to {until:%d %b %H:%M} UTC. It keeps "
            "only about a day, so posts and deletions of that time may be missing."
        )
    haul.cursor["time_us"] = max(last, moment)
    minutes = (time.time() - moment / SECOND) // 60
    haul.behind = f"{minutes:,.0f} min behind" if minutes >= 2 else ""


def _apply(
    event: dict[str, Any], wanted: Callable[[str], object], source: Source, haul: Haul
) -> None:
    try:
        of_author, commit = f"at://{event['did']}/{bluesky.POSTS}/", event.get("commit") or {}
        if not (of_author + commit.get("rkey", "")).isprintable():
            raise ValueError
        if (event.get("account") or {}).get("status") in ("deleted", "takendown"):
            haul.deletions += _posts_of(of_author, source, haul)
        elif commit.get("collection") == bluesky.POSTS and commit["operation"] == "delete":
            haul.deletions.append(of_author + commit["rkey"])
        for fields in bluesky.read(Row(0, event)):
            id = fields["id"]
            edit = commit["operation"] == "update" or id in haul.deletions
            repeated = event["time_us"] <= source.cursor.get("time_us", 0)
            ours = (edit or repeated) and source.project.posts.filter(external_id=id).exists()
            news = edit if ours else wanted(fields.get("text", ""))
            if news and (record := haul.record(fields)):
                (haul.edits if edit else haul.posts).append(record)
                haul.deletions = [each for each in haul.deletions if each != id]
    except MISSHAPEN:
        pass  # anyone may write anything to the network, and this is no post of ours


def _posts_of(prefix: str, source: Source, haul: Haul) -> list[str]:
    # The range lets the index find them. Record keys are times, in digits and small letters.
    stored = source.project.posts.filter(external_id__range=(prefix, prefix + "z" * 20))
    ids = [*stored.values_list("external_id", flat=True), *(each.id for each in haul.posts)]
    return [id for id in ids if id.startswith(prefix)]
