"""`tocsin serve`, with its real web server and Celery workers."""

import http.client
import socket
import urllib.request
from contextlib import suppress
from pathlib import Path

import orjson
import psutil

from annotation.reading import limits
from tests import story
from tests.installation import Installation
from tests.services import until


def caller(installation, server):
    token = installation.run("token").strip()

    def call(method, path, body=None):
        request = urllib.request.Request(
            f"{server.url}/api/projects/{path}",
            method=method,
            data=body and orjson.dumps(body),
            headers={"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
        )
        with urllib.request.urlopen(request, timeout=120) as response:
            return orjson.loads(response.read())

    return call


def finished(call, job):
    job = until(lambda: (now := call("GET", f"flood/jobs/{job['id']}/"))["finished_at"] and now)
    assert job["state"] == "done", job["error"]
    return job


def web_server(server):
    port = int(server.url.rpartition(":")[2])
    children = psutil.Process(server.process.pid).children()
    [child] = [c for c in children if any(n.laddr.port == port for n in c.net_connections("tcp"))]
    return child


def test_a_killed_worker_is_restarted_and_ctrl_c_stops_everything(tmp_path, encoder):
    here = Installation(tmp_path, TOCSIN_ENCODERS=encoder)
    with here.serving() as server:
        call = caller(here, server)
        call("POST", "", {"name": "flood", "encoder": encoder, "retrain_every": 0})
        here.run("import", "flood", here.file("posts.jsonl", story.records(30)))
        job = call("POST", "flood/train/", {"epochs": 2})
        until(lambda: call("GET", f"flood/jobs/{job['id']}/")["state"] == "running")
        web = web_server(server)
        for child in psutil.Process(server.process.pid).children():
            if child != web and "resource_tracker" not in " ".join(child.cmdline()):
                child.kill()
        assert finished(call, job)["result"]["version"] == 1
        children = psutil.Process(server.process.pid).children(recursive=True)
    assert server.process.returncode == 0
    until(lambda: not any(map(alive, children)), 10)


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_web_server_lets_in_the_largest_file_and_little_more(tmp_path):
    def answer(length, seconds):
        head = f"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
        port = int(server.url.rpartition(":")[2])
        with socket.create_connection(("127.0.0.1", port), timeout=seconds) as connection:
            connection.sendall(head.encode())
            with suppress(TimeoutError):  # it is waiting for the file
                response = http.client.HTTPResponse(connection)
                response.begin()
                return response.status, orjson.loads(response.read())["detail"]
        return None

    with Installation(tmp_path).serving() as server:
        status, detail = answer(2 * limits.UPLOAD_BYTES, 120)
        assert (status, "1 GB" in detail, "tocsin import" in detail) == (413, True, True)
        assert answer(limits.UPLOAD_BYTES + 10_000, 3) is None


def test_the_first_answer_counts_the_workers_that_are_still_starting(tmp_path):
    with (
        Installation(tmp_path).serving() as server,
        urllib.request.urlopen(f"{server.url}/ready", timeout=120) as response,
    ):
        assert orjson.loads(response.read())["queues_without_a_worker"] == []


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = Installation(tmp_path).attempt("serve", "--port", taken.getsockname()[1])
    assert (result.returncode, "already in use" in result.stderr) == (1, True)


def test_the_data_folder_and_the_secret_key_are_private(tmp_path):
    Installation(tmp_path).run("token")
    home = Path(tmp_path, "home")
    assert [path.stat().st_mode & 0o077 for path in (home, home / "secret-key")] == [0, 0]
