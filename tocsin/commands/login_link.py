import click
from django.conf import settings

from annotation import accounts


@click.command("login-link")
@click.argument("username", required=False)
@click.option("--url", help="Where Tocsin is served. Default: where it was last served.")
def command(username: str | None, url: str | None) -> None:
    """Print a one-time sign-in link, for the owner unless USERNAME is given."""
    last = settings.HOME / "last-url"
    url = url or settings.PUBLIC_URL or (last.read_text() if last.exists() else "")
    click.echo(accounts.sign_in_link(accounts.named(username), url or "http://127.0.0.1:8000"))
