"""Servers on loopback that last as long as a `with` block."""

import os
import signal
import socket
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import requests

from tests.services import until

LOOPBACK = "127.0.0.1"
PATIENCE = 600  # seconds to start


class Browser(requests.Session):
    """Cookies and a kept connection, for one site. A reply that is an error raises."""

    def __init__(self, site: str) -> None:
        super().__init__()
        self.site = site
        self.trust_env = False
        self.hooks["response"].append(lambda response, **_: response.raise_for_status())

    def prepare_request(self, request: requests.Request) -> requests.PreparedRequest:
        request.url = self.site + request.url.removeprefix(self.site)
        return super().prepare_request(request)


@contextmanager
def serving(
    command: Sequence[object],
    port: int,
    folder: Path,
    variables: Mapping[str, str] | None = None,
) -> Iterator[str]:
    """Run a server in this folder, which gets its log. Yields its address once it listens."""
    log = folder / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [str(each) for each in command],
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )

    def listening() -> bool:
        if process.poll() is not None:
            raise SystemExit(f"{command[0]} ended:\n{log.read_text()[-2000:]}")
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, port)) == 0

    try:
        until(listening, PATIENCE)
        yield f"http://{LOOPBACK}:{port}"
    finally:
        process.send_signal(signal.SIGINT)
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
