from pathlib import Path

import click
from django.template.defaultfilters import filesizeformat

from jobs import troubles
from jobs.problem import Problem
from keeping import upgrading
from keeping.backups import making
from tocsin import terminal


@click.command("backup")
@click.argument("file", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Write every project, account and model to FILE, or to a dated file if it is a folder.

    People can go on working meanwhile.
    """
    with upgrading.lock():
        pass  # once an upgrade or a restore is over
    try:
        with terminal.progress() as report:
            made = making.make(making.new_path("tocsin", file) if file.is_dir() else file, report)
    except OSError as error:
        if not troubles.disk_is_full(error):
            raise
        raise Problem(
            f"There is no room for {file}: its disk is full. Free some space, or choose another."
        ) from None
    for name in made.missing:
        click.echo(f"{name} is missing from the storage, and so from the backup.", err=True)
    size = filesizeformat(made.path.stat().st_size)
    click.echo(f"Projects: {made.projects:,}. Posts: {made.posts:,}. Size: {size}.", err=True)
    click.echo(made.path)
