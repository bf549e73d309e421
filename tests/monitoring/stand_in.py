"""A local HTTP server that stands in for someone else's."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


@dataclass
class Asked:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        asked = Asked(
            self.command, url.path, parse_qs(url.query), self.headers, self.rfile.read(length)
        )
        self.server.asked.append(asked)
        status, headers, body = self.server.answer(asked)
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.writelines([body] if isinstance(body, bytes) else body)

    do_GET = do_POST = respond

    def log_message(self, *_):
        pass


@contextmanager
def serving(answer):
    """`answer(asked)` gives the status, the headers and the body or its pieces.

    The server has `host` (with its port), `url`, and in `asked` each request so far.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer, server.asked = answer, []
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
