from pathlib import Path

import click

from keeping.backups import restoring
from tocsin import terminal


@click.command("restore")
@click.argument("file", type=terminal.INPUT)
@click.option(
    "--replace", "--force", is_flag=True, help="Even if there is data here. A copy of it is kept."
)
def command(file: Path, replace: bool) -> None:
    """Bring back everything from the backup in FILE. Stop the server first."""
    with terminal.progress() as report:
        done = restoring.restore(file, replace, report)
    if done.copy:
        click.echo(f"What was here is kept in {done.copy}.", err=True)
    click.echo(
        f"Restored to {done.made_at:%Y-%m-%d %H:%M} UTC. "
        f"Projects: {done.projects:,}. Posts: {done.posts:,}."
    )
