from contextlib import ExitStack
from pathlib import Path

import click
from django.core.files import File

from annotation.models import Project
from annotation.reading.options import Options
from monitoring.models.sources import Source
from monitoring.sources import service
from monitoring.sources.api import SourceSerializer
from monitoring.sources.kinds import KINDS
from tocsin import terminal
from tocsin.file_options import reading_options


@click.group("source")
def command() -> None:
    """Add, list, pause, resume and remove live sources. A running Tocsin's workers read them."""


@command.command()
@terminal.project_argument
@click.argument("kind", type=click.Choice([str(each) for each in KINDS]))
@click.argument("address")
@click.argument("terms", nargs=-1)
@click.option(
    "--speed", default=1.0, show_default=True, help="Of a replay: 60 is an hour a minute."
)
@click.option(
    "--token", default="", envvar="MASTODON_TOKEN", show_envvar=True, help="For Mastodon."
)
@click.option(
    "--sift/--keep-all",
    "sifted",
    default=None,
    help="Whether tracking judges its posts. Default: for all kinds but a folder.",
)
@reading_options
def add(
    project: Project,
    kind: str,
    address: str,
    terms: tuple[str, ...],
    speed: float,
    token: str,
    sifted: bool | None,
    options: Options,
) -> None:
    """Add a source, and print its number.

    ADDRESS is a server, a feed's URL, a folder, or the file to replay. TERMS are the hashtags to
    follow on Mastodon, or the words to look for on Bluesky.
    """
    with ExitStack() as stack:
        file = None
        if kind == Source.Kind.REPLAY:
            file = File(stack.enter_context(Path(address).open("rb")))
        elif kind == Source.Kind.FOLDER:
            address = str(Path(address).absolute())
        added = service.add(project, kind, address, terms, token, speed, file, options, sifted)
        click.echo(added.pk)


@command.command("list")
@terminal.project_argument
@terminal.json_option
def list_(project: Project, as_json: bool) -> None:
    """Each source's number, kind, state, posts and name, and why it is failing."""
    if as_json:
        terminal.print_json({"sources": SourceSerializer(project.sources.all(), many=True).data})
        return
    for each in project.sources.all():
        cells = [each.pk, each.kind, each.state, f"{each.added:,} added", each.name, each.error]
        click.echo("\t".join(map(str, cells)).rstrip())


@command.command()
@terminal.project_argument
@terminal.number_argument
def pause(project: Project, number: int) -> None:
    """Stop reading a source, and keep its place."""
    service.pause(service.named(project, number))


@command.command()
@terminal.project_argument
@terminal.number_argument
def resume(project: Project, number: int) -> None:
    """Go on where it stopped, or try a failing source again now."""
    service.resume(service.named(project, number))


@command.command()
@terminal.project_argument
@terminal.number_argument
def remove(project: Project, number: int) -> None:
    """Remove a source. Its posts stay."""
    service.remove(service.named(project, number))
