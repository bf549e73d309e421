"""The hosts that this server may call, and the one HTTP client that keeps to them.

Managers type addresses, but the server sits in the operator's network. So only the operator's
list counts, it is empty by default, and it is checked at every request and every redirect.
"""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from ssl import SSLContext

import httpx2
from dateutil import parser
from django.conf import settings
from django.utils import timezone

from jobs.problem import Problem

USER_AGENT = "Tocsin"
MOST_BYTES = 10 << 20
MOST_SECONDS = 20
MOST_REDIRECTS = 5
LONGEST_ADDRESS = 2000
_USUAL_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}


class NotAllowed(Problem):
    """Only the operator can put this right."""


class Unreachable(Problem):
    """No whole answer came. Trying again later may help."""


@dataclass(frozen=True)
class Reply:
    url: str  # after redirects
    status: int
    headers: Mapping[str, str]  # their names in any case
    body: bytes

    @property
    def retry_after(self) -> float:
        return seconds_until(self.headers, "Retry-After")


def check(address: str, schemes: Sequence[str] = ("https", "http")) -> httpx2.URL:
    """The address as it will be called. Raises a Problem that says what to ask the operator for."""
    try:
        url = httpx2.URL(address)
        host = url.raw_host.decode("ascii").lower()
        readable = url.host and url.scheme in schemes and 0 <= (url.port or 0) < 1 << 16
    except (httpx2.InvalidURL, UnicodeError):
        readable = False
    if not readable or len(address) > LONGEST_ADDRESS:
        raise Problem(f"{address[:80]!r} is not an address that starts with {schemes[0]}://.")
    if url.userinfo:
        raise Problem("Leave the user name and password out of the address.")
    host, usual = f"[{host}]" if ":" in host else host, _USUAL_PORTS[url.scheme]
    port = usual if url.port is None else url.port
    names = [host, f"{host}:{port}"] if port == usual else [f"{host}:{port}"]
    if not {each.lower() for each in settings.OUTBOUND_HOSTS}.intersection(names):
        raise NotAllowed(
            f"This server may not reach {names[0]}. Ask whoever runs Tocsin to add {names[0]} to "
            "TOCSIN_OUTBOUND_HOSTS and restart it."
        )
    return url


def request(
    method: str,
    address: str,
    headers: Mapping[str, str] | None = None,
    body: bytes | None = None,
    seconds: float = MOST_SECONDS,
    most_bytes: int = MOST_BYTES,
) -> Reply:
    """The answer, whatever its status. Only a GET follows redirects, so a body goes to one place.

    `seconds` bounds the whole exchange, and `most_bytes` the answer once it is unpacked.
    """
    url = check(address)

    async def exchange() -> Reply:
        # A client's own timeouts are for each read, which an answer that trickles never meets.
        async with (
            httpx2.AsyncClient(verify=_trusted(), timeout=None) as client,
            asyncio.timeout(seconds),
        ):
            sent = {"User-Agent": USER_AGENT, **(headers or {})}
            asked = client.build_request(method, url, headers=sent, content=body)
            return await _follow(client, asked, most_bytes)

    try:
        with ThreadPoolExecutor(1) as thread:  # the caller's thread may have an event loop
            return thread.submit(asyncio.run, exchange()).result()
    except TimeoutError as error:
        raise Unreachable(f"{url.host} did not answer within {seconds:g} seconds.") from error
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        raise unreachable(url.host, error) from error


def unreachable(host: str, error: Exception) -> Unreachable:
    cause = " ".join(str(error).split())[:150] or "the connection broke"
    return Unreachable(f"Can't reach {host} ({cause}). Check the address and the network.")


def seconds_until(headers: Mapping[str, str], name: str) -> float:
    """From a header that holds seconds or a time, by the sender's clock. 0 if it says nothing."""
    value = headers.get(name, "").strip()
    if value.isdecimal():
        return float(value)
    if then := _moment(value):
        now = _moment(headers.get("Date", "")) or timezone.now()
        return max((then - now).total_seconds(), 0)
    return 0


def _moment(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = parser.parse(text)
        return moment if moment.utcoffset() is not None else None
    return None


@cache
def _trusted() -> SSLContext:
    return httpx2.create_ssl_context()


async def _follow(client: httpx2.AsyncClient, asked: httpx2.Request, most_bytes: int) -> Reply:
    for _ in range(MOST_REDIRECTS + 1):
        response = await client.send(asked, stream=True)
        try:
            if not (asked.method == "GET" and response.next_request):
                body = await _read(response, most_bytes)
                return Reply(str(asked.url), response.status_code, response.headers, body)
        finally:
            await response.aclose()
        try:
            check(str(response.next_request.url))
        except Problem as problem:
            raise type(problem)(f"{asked.url.host} redirects elsewhere. {problem}") from problem
        asked = response.next_request
    raise Unreachable(f"{asked.url.host} redirects more than {MOST_REDIRECTS} times.")


async def _read(response: httpx2.Response, most_bytes: int) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > most_bytes:
            raise Unreachable(f"{response.url.host} answered with over {most_bytes:,} bytes.")
    return bytes(body)
