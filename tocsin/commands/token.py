import click

from annotation import accounts


@click.command("token")
@click.argument("username", required=False)
@click.option("--name", default="From the command line", help="What the token is for.")
def command(username: str | None, name: str) -> None:
    """Print a new API token, for the owner unless USERNAME is given."""
    click.echo(accounts.new_api_token(accounts.named(username), name))
