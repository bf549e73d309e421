from pathlib import Path

import click

from jobs.problem import Problem
from learning import carrying, encoders, vectors
from learning.encoders import hub
from tocsin import terminal

names_argument = click.argument("names", nargs=-1, metavar="[NAME]...")


@click.group("encoders")
def command() -> None:
    """Get ready for a place with no internet. Without a NAME, both default encoders are meant."""


@command.command()
@names_argument
def fetch(names: tuple[str, ...]) -> None:
    """Download encoders now, so that Tocsin will need no network."""
    for name, folder in _fetched(names).items():
        if not hub.is_writer(folder):
            encoders.embedder(name, vectors.encoders_folder())  # a web server can't convert it
        click.echo(f"{name} is in {folder}")


@command.command()
@click.argument("file", type=terminal.OUTPUT)
@names_argument
def export(file: Path, names: tuple[str, ...]) -> None:
    """Write encoders into one file, to carry to another machine."""
    if folders := [name for name in names if Path(name).is_dir()]:
        raise Problem(f"{folders[0]} is a folder already. Copy it, and list it in TOCSIN_ENCODERS.")
    fetched = _fetched(names)
    with terminal.replacing(file) as output:
        carrying.pack(fetched.values(), output)
    click.echo(f"Wrote {', '.join(fetched)} to {file}.")


@command.command("import")
@click.argument("file", type=terminal.INPUT)
def import_(file: Path) -> None:
    """Install the encoders in a file that `export` wrote."""
    with file.open("rb") as packed:
        click.echo(f"Installed {', '.join(carrying.unpack(packed))}.")


def _fetched(names: tuple[str, ...]) -> dict[str, Path]:
    folders = {}
    for name in dict.fromkeys(names or (encoders.DEFAULT, encoders.MULTILINGUAL)):
        click.echo(f"Fetching {name}", err=True)
        folders[name] = hub.locate(name)
    return folders
