"""Tocsin as an operator runs it: real processes, with a data folder of their own."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import orjson

ROOT = Path(__file__).parents[1]
TOCSIN = [sys.executable, "-m", "tocsin"]


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    link: str  # signs the owner in


class Installation:
    def __init__(self, folder, **variables):
        self.folder = Path(folder)
        ours = ("DJANGO_", "TOCSIN_", "DATABASE_URL", "BROKER_URL")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"TOCSIN_HOME": str(self.folder / "home"), **variables}

    def attempt(self, *arguments):
        command = [*TOCSIN, *map(str, arguments)]
        return subprocess.run(command, env=self.env, cwd=ROOT, capture_output=True, text=True)

    def run(self, *arguments):
        """The stdout of a command that must succeed."""
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def file(self, name, records):
        path = self.folder / name
        path.write_bytes(b"".join(orjson.dumps(each.as_json()) + b"\n" for each in records))
        return path

    @contextmanager
    def serving(self, *options):
        """Stopped by Ctrl-C at the end. Its log goes to this process's stderr."""
        command = [*TOCSIN, "serve", "--port", "0", *options]
        with subprocess.Popen(
            command, env=self.env, cwd=ROOT, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                link = next(line.strip() for line in process.stdout if "/sign-in/" in line)
                yield Server(process, link.partition("/sign-in/")[0], link)
            finally:
                process.send_signal(signal.SIGINT)
                try:
                    process.wait(30)
                finally:
                    process.kill()
