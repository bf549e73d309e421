"""Tocsin's real processes on several "machines", and the means to watch and to kill them."""

import http.client
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import orjson
import psutil
import sqlalchemy
from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests import services
from tests.installation import ROOT, TOCSIN, Installation

PATIENCE = 240  # seconds
QUEUES = ("quick", "bulk", "train", "brief", "live")
_CAST = """
import sys
from tocsin import cli
cli.set_up(), cli.migrate()
from django.contrib.auth.models import User
from annotation import accounts, projects
from annotation.schemes import Entry
from tests import story
project = projects.create("flood", accounts.owner(), [Entry(name) for name in story.PHRASES])
projects.change(project, encoder=sys.argv[1], retrain_every=0)
for name in ("first", "second", "third"):
    project.members.create(user=User.objects.create_user(name), role="annotator")
for member in project.members.order_by("pk"):
    print(accounts.new_api_token(member.user, "faults"))
"""


def soon(condition, what, patience=PATIENCE, pause=0.1):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited {patience} s for {what}."
        time.sleep(pause)
    return value


class Site:
    """One project, `flood`, with a manager and three annotators. Its workers start on request."""

    def __init__(self, folder, encoder, stack, postgres, files):
        self.folder, self.stack, self.machines = Path(folder), stack, {}
        self.shared = {"TOCSIN_ENCODERS": encoder, "TOCSIN_FILES": f"{folder}/files", **files}
        self.broker, self.broker_port = stack.enter_context(ExitStack()), services.free_port()
        self.port, self.unanswered = services.free_port(), []
        database = f"sqlite:///{self.folder / 'web/home/tocsin.sqlite3'}"
        if postgres:
            url = self.shared["DATABASE_URL"] = stack.enter_context(services.postgres())
            self.shared["BROKER_URL"] = self.start_broker()
            database = url.replace("postgres:", "postgresql+psycopg:")
        self.database = sqlalchemy.create_engine(database, isolation_level="AUTOCOMMIT")
        stack.callback(self.database.dispose)
        cast = [sys.executable, "-c", _CAST, encoder]
        tokens = subprocess.check_output(cast, env=self._env("web"), cwd=ROOT, text=True)
        self.manager, *self.annotators = tokens.split()
        self.start("web", "serve", "--no-workers", "--port", str(self.port))

    @property
    def has_broker(self):
        """On SQLite the broker is a file, and there is no process to kill."""
        return "BROKER_URL" in self.shared

    def start(self, machine, *command):
        process = psutil.Popen(
            [*TOCSIN, *command], env=self._env(machine), cwd=ROOT, stdout=subprocess.DEVNULL
        )
        self.machines[machine] = (process, command)
        self.stack.callback(_stop, process)

    def stop(self, machine):
        _stop(self.machines.pop(machine)[0])

    def start_workers(self, machine, queues):
        before = self.count("jobs_worker")
        self.start(machine, "worker", *(f"--queue={each}" for each in queues))
        soon(lambda: self.count("jobs_worker") == before + len(queues), "the workers")
        # A supervisor writes the first heartbeat, so only the second shows that a worker is up.
        beats = "SELECT id, heartbeat_at FROM jobs_worker"
        first = set(self.rows(beats))
        soon(lambda: first.isdisjoint(self.rows(beats)), "the workers' own heartbeats")

    def start_broker(self):
        return self.broker.enter_context(services.redis(self.broker_port))

    def web_server(self):
        def listening():
            for child in self.machines["web"][0].children():
                with suppress(psutil.NoSuchProcess):
                    if any(each.laddr.port == self.port for each in child.net_connections("tcp")):
                        return child
            return None

        return soon(listening, "the web server")

    def worker_of(self, job):
        """The machine and the process that run a job. Only our own children are looked among."""
        pid = int(job.process.rpartition(":")[2])
        [found] = [
            (machine, child)
            for machine, (supervisor, _) in self.machines.items()
            for child in supervisor.children()
            if child.pid == pid
        ]
        return found

    def pull_the_plug(self, machine):
        """No supervisor is left to say whose jobs have died, so their heartbeats must run out."""
        supervisor, command = self.machines[machine]
        for process in [supervisor, *supervisor.children()]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        supervisor.wait()
        self.start(machine, *command)

    def rows(self, query, **values):
        """Straight from the database, so that no check rests on the code that it checks."""
        with self.database.connect() as connection:
            result = connection.execute(sqlalchemy.text(query), values)
            return result.all() if result.returns_rows else []

    def count(self, rows, **values):
        return self.rows(f"SELECT count(*) FROM {rows}", **values)[0][0]

    def call(self, path, body=None, token=None, upload=None):
        """POST until there is an answer, as the annotation page does. A refusal is a failure."""
        data, kind = orjson.dumps(body or {}), "application/json"
        if upload:
            file = ContentFile(upload, "posts.jsonl")
            data, kind = encode_multipart(BOUNDARY, {"file": file}), MULTIPART_CONTENT
        headers = {"Authorization": f"Bearer {token or self.manager}", "Content-Type": kind}
        url = f"http://127.0.0.1:{self.port}/api/projects/flood/{path}"

        def answer():
            try:
                request = urllib.request.Request(url, data, headers)
                with urllib.request.urlopen(request, timeout=PATIENCE) as response:
                    return response.read()
            except urllib.error.HTTPError as error:
                raise AssertionError(f"{path} gave {error.code}: {error.read()[:300]}") from None
            except (OSError, http.client.HTTPException):
                self.unanswered.append(path)
                return None

        return orjson.loads(soon(answer, f"an answer to {path}"))

    def _env(self, machine):
        """A data folder for each machine, unless the database is a file in one."""
        here = Installation(self.folder / (machine if self.has_broker else "web"), **self.shared)
        home, encoders = Path(here.env["TOCSIN_HOME"]), self.folder / "encoders"
        if not home.exists():
            home.mkdir(parents=True)
            encoders.mkdir(exist_ok=True)
            (home / "encoders").symlink_to(encoders)  # each export of one would take seconds
        return here.env


@contextmanager
def site(folder, encoder, postgres, s3=False):
    with ExitStack() as stack:
        files = stack.enter_context(services.s3()) if s3 else {}
        yield Site(folder, encoder, stack, postgres, files)


def _stop(process):
    with suppress(psutil.NoSuchProcess):
        process.send_signal(signal.SIGTERM)
        try:
            process.wait(30)
        finally:
            process.kill()
