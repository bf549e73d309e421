import os
import re
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import click
import psutil
from django.conf import settings

from annotation import accounts
from jobs import service as jobs
from jobs.problem import Problem
from tocsin import supervisor
from tocsin.whereabouts import whereabouts

EVERY_ADDRESS = ("0.0.0.0", "::")


@click.command("serve")
@click.option("--demo", is_flag=True, help="Add a project about a fictional cyclone.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--lan", is_flag=True, help="Let people on the local network in.")
@click.option("--no-workers", is_flag=True, help="Leave jobs to `tocsin worker`.")
@click.option("--no-link", is_flag=True, help="Print no sign-in link, as when output is logged.")
def command(demo: bool, host: str, port: int, lan: bool, no_workers: bool, no_link: bool) -> None:
    """Run the web server and the workers, until Ctrl-C."""
    check_settings()
    host = EVERY_ADDRESS[0] if lan else host
    listener = _listen(host, port)
    port = listener.getsockname()[1]
    names = _network_addresses() if host in EVERY_ADDRESS else [_in_url(host)]
    if lan and not names:
        raise Problem("This machine is on no local network. Join one, or start a hotspot.")
    url = f"http://{'127.0.0.1' if host in EVERY_ADDRESS else names[0]}:{port}"
    # The children read their settings from the environment.
    os.environ["TOCSIN_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, *names])
    if host in EVERY_ADDRESS and names:
        os.environ.setdefault("TOCSIN_URL", f"http://{names[0]}:{port}")

    (settings.HOME / "last-url").write_text(os.environ.get("TOCSIN_URL", url))

    owner = accounts.owner()
    if demo:
        from tocsin.demo import install

        install(owner)
    url = settings.PUBLIC_URL if settings.HTTPS else url
    click.echo(f"Tocsin is at {url}, with its data in {whereabouts()}. Ctrl-C stops it.")
    if lan and not settings.HTTPS:
        click.echo(f"Others on this network reach it at {os.environ['TOCSIN_URL']}, unencrypted.")
    if not owner.has_usable_password():
        click.echo(
            "For a one-time sign-in link, run `tocsin login-link`."
            if no_link or settings.HTTPS  # a server's output is kept, and read by others
            else f"Sign in with this one-time link:\n\n    {accounts.sign_in_link(owner, url)}\n"
        )
    workers = supervisor.workers([] if no_workers else jobs.queues())
    supervisor.supervise([*workers, supervisor.web(listener)])


def check_settings() -> None:
    if settings.PUBLIC_URL and not re.fullmatch(r"https?://[^\s/?#@]+", settings.PUBLIC_URL):
        raise Problem("TOCSIN_URL should have no path, and look like https://tocsin.example.org.")
    if settings.HTTPS and not settings.PROXY:
        raise Problem(
            "TOCSIN_URL is https, so a proxy must stand in front. Set TOCSIN_PROXY to its "
            "address, as in 127.0.0.1."
        )
    if settings.PROXY not in ("", "*"):
        try:
            ip_address(settings.PROXY)
        except ValueError:
            raise Problem("TOCSIN_PROXY should be one IP address, as in 127.0.0.1, or *.") from None
    if settings.OIDC_ISSUER:
        issuer = urlsplit(settings.OIDC_ISSUER)
        if issuer.scheme != "https" and issuer.hostname not in ("localhost", "127.0.0.1"):
            raise Problem("TOCSIN_OIDC_ISSUER should start with https://.")
        if not (settings.OIDC_CLIENT_ID and settings.OIDC_CLIENT_SECRET):
            raise Problem("Set TOCSIN_OIDC_CLIENT_ID and TOCSIN_OIDC_CLIENT_SECRET too.")


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise Problem(f"Can't listen on {host}:{port}: {cause}. Try --port or --host.") from error


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _network_addresses() -> list[str]:
    """This machine's addresses, the one likeliest to be the room's Wi-Fi first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        each.address
        for name, of_interface in psutil.net_if_addrs().items()
        for each in of_interface
        if name in up and each.family == socket.AF_INET and not ip_address(each.address).is_loopback
    ]
    # Home routers and hotspots hand out 192.168 and 10 addresses; 172 is mostly virtual machines.
    return sorted(addresses, key=lambda each: (not each.startswith("192.168."), each[:3] != "10."))
