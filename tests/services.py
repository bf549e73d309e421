"""Scratch PostgreSQL, Redis and S3 servers on loopback, for tests and benchmarks."""

import logging
import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager, nullcontext
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(condition, seconds=120):
    """The first true value that `condition()` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s."
        time.sleep(0.2)
    return value


def postgres_programs():
    """Debian keeps the server's programs off PATH."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(each).resolve().parent for each in found if each), None)


@contextmanager
def postgres(kept=None):
    """Yields a DATABASE_URL. A cluster in a `kept` folder is there again the next time."""
    programs, port = postgres_programs(), free_port()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    place = nullcontext(kept) if kept else tempfile.TemporaryDirectory(prefix="tocsin-postgres-")
    with place as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if not Path(folder, "data").exists():
            run("initdb", "-Utocsin", "-Atrust", "-EUTF8", "--locale=C.UTF-8", "--no-sync")
        memory = "-c shared_buffers=1GB" if kept else ""  # as in docker/compose.yaml
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} {memory}")
        try:
            yield f"postgres://tocsin@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "fast" if kept else "immediate")


@contextmanager
def redis(port=None):
    """Yields a BROKER_URL. The server ends by SIGKILL, and keeps nothing."""
    port = port or free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("Ready to accept" in line for line in server.stdout)
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.kill()


@contextmanager
def s3():
    """Yields the environment variables that lead to an empty bucket, and nowhere else."""
    import boto3
    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        url, bucket = f"http://127.0.0.1:{server.get_host_and_port()[1]}", uuid.uuid4().hex
        session = boto3.Session("test", "test", region_name="us-east-1")
        session.client("s3", endpoint_url=url).create_bucket(Bucket=bucket)
        yield {
            "TOCSIN_FILES": f"s3://{bucket}/tocsin",
            "AWS_ENDPOINT_URL_S3": url,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
    finally:
        server.stop()
