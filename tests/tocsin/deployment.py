"""docker/compose.yaml without Docker: its commands and variables, from the wheel, behind Caddy.

Only the addresses differ, as each service has a port on loopback in place of a host of its own.
"""

import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import psycopg
import yaml

from tests import services
from tests.installation import ROOT, Installation
from tests.services import free_port, until

DOCKER = ROOT / "docker"
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def install_wheel(folder):
    """Builds it from what the image's build is sent, and installs it with no dependencies."""
    left_out = (DOCKER / "Dockerfile.dockerignore").read_text().split()
    ignore = shutil.ignore_patterns(*(each.removeprefix("**/") for each in left_out))
    source, site = shutil.copytree(ROOT, folder / "source", ignore=ignore), folder / "site"
    alone = ["--no-deps", "--no-index"]
    subprocess.run(
        [*PIP, "wheel", *alone, "--no-build-isolation", "-w", folder, source], check=True
    )
    [wheel] = folder.glob("*.whl")
    subprocess.run([*PIP, "install", *alone, "--no-compile", "--target", site, wheel], check=True)
    return source, site


def compose(variables):
    """Its services, given these lines of .env."""

    def value(found):
        return variables[found[1]] if found[2] == "?" else variables.get(found[1], found[3])

    text = (DOCKER / "compose.yaml").read_text()
    return yaml.safe_load(re.sub(r"\$\{(\w+):([?-])([^}]*)\}", value, text))["services"]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Deployment:
    def __init__(self, folder, site, **variables):
        self.folder, self.log = folder, folder / "log"
        self.port, self.redis_port, self.url = (
            free_port(),
            free_port(),
            f"https://localhost:{free_port()}",
        )
        self.certificate = folder / "caddy/pki/authorities/local/root.crt"
        self.passwords = {
            name: secrets.token_hex() for name in ("POSTGRES_PASSWORD", "REDIS_PASSWORD")
        }
        variables |= self.passwords | {"TOCSIN_URL": self.url, "TOCSIN_PROXY": "127.0.0.1"}
        self.services = compose(variables)
        self.env = Installation(folder, **variables, PYTHONPATH=str(site)).env
        self.env["PATH"] = os.pathsep.join([str(site / "bin"), os.environ["PATH"]])

    def run(self, *command):
        """As `docker compose exec web` would."""
        done = subprocess.run(
            command, env=self.env_of("web"), cwd=self.folder, stdout=subprocess.PIPE, check=True
        )
        return done.stdout.decode().strip()

    def env_of(self, service):
        return self.env | {
            name: value.replace("@postgres:5432", f"@127.0.0.1:{self.postgres_port}").replace(
                "@redis:6379", f"@127.0.0.1:{self.redis_port}"
            )
            for name, value in self.services[service].get("environment", {}).items()
        }

    @contextmanager
    def up(self):
        with ExitStack() as self.stack:
            database = self.stack.enter_context(services.postgres())
            self.postgres_port = urlsplit(database).port
            with psycopg.connect(database, autocommit=True) as connection:
                connection.execute("CREATE DATABASE tocsin")  # as the image does for its user
            self._service("redis", "--bind", "127.0.0.1", "--port", self.redis_port)
            self.web = self._service("web", "--host", "127.0.0.1", "--port", self.port)
            self._caddy()
            until(lambda: listens(self.port) or self.web.poll())
            *_, flag, check = self.services["web"]["healthcheck"]["test"]
            self.run(sys.executable, flag, check.replace("8000", str(self.port)))
            self._service("workers")
            until(lambda: self.certificate.exists() and any(self.folder.rglob("localhost.crt")))
            yield self

    def _service(self, name, *addresses):
        command = [*self.services[name]["command"], *map(str, addresses)]
        return self._start(command, self.env_of(name))

    def _caddy(self):
        """With a certificate of its own making, and nothing that reaches beyond loopback."""
        apart = "admin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\n"
        text = (DOCKER / "Caddyfile").read_text()
        text = text.replace("{\n", f"{{\n{apart}default_bind 127.0.0.1\n", 1)
        text = text.replace("tocsin.example.org", self.url).replace(":8000", f":{self.port}")
        (self.folder / "Caddyfile").write_text(text)
        homes = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self.folder))
        self._start(["caddy", "run"], self.env | homes)

    def _start(self, command, env):
        log = self.stack.enter_context(self.log.open("ab"))
        process = subprocess.Popen(command, env=env, cwd=self.folder, stdout=log, stderr=log)
        self.stack.callback(process.kill)
        self.stack.callback(process.wait, 30)
        self.stack.callback(process.send_signal, signal.SIGTERM)  # as Docker stops a container
        return process
