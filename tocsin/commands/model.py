from pathlib import Path

import click

from annotation import accounts, projects
from annotation.models import Project
from learning import portable, serving, versions
from learning.api.versions import VersionSerializer
from tocsin import terminal


@click.group("model")
def command() -> None:
    """List, promote, delete, export and import model versions."""


@command.command("list")
@terminal.project_argument
@terminal.json_option
def list_(project: Project, as_json: bool) -> None:
    """A project's versions, the newest first. A star marks the live one."""
    if as_json:
        terminal.print_json({"models": VersionSerializer(project.versions.all(), many=True).data})
        return
    for version in project.versions.exclude(folder=""):
        test = version.scores.get("test")
        score = f"test Macro-F1 {test['macro_f1']:.3f}" if test else "no test posts"
        mark, labels = "*" if version.live else " ", version.data["labels"]
        click.echo(f"{mark} {version!s:14} {labels:7,} labels  {score}  {version.note}")


@command.command()
@terminal.project_argument
@terminal.number_argument
def promote(project: Project, number: int) -> None:
    """Make a version live, or roll back to it."""
    versions.promote(version := serving.numbered(project, number))
    click.echo(f"{version} is live.")


@command.command()
@terminal.project_argument
@terminal.number_argument
def delete(project: Project, number: int) -> None:
    """Delete the files of a version that is not live."""
    versions.delete(serving.numbered(project, number))


@command.command()
@terminal.project_argument
@click.argument("file", type=terminal.OUTPUT)
@terminal.version_option
def export(project: Project, file: Path, number: int | None) -> None:
    """Write a model as one file."""
    version = serving.numbered_or_live(project, number).version
    with terminal.replacing(file) as output:
        portable.export(version, output)
    click.echo(f"Wrote {version} to {file}.")


@command.command("import")
@click.argument("name", metavar="PROJECT")
@click.argument("file", type=terminal.INPUT)
def import_(name: str, file: Path) -> None:
    """Make the model in FILE live, in a project that is created if it is new."""
    existing = projects.find(name)
    project = existing or projects.create(name, accounts.owner())
    try:
        with file.open("rb") as packed, terminal.progress() as report:
            version = portable.adopt(project, packed, report)
    except BaseException:
        if existing is None:
            project.delete()
        raise
    click.echo(f"{version} is live in {project}.")
