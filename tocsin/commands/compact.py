import click
from django.db import connection

from jobs.problem import Problem
from keeping import scrubbing
from tocsin import terminal


@click.command("compact")
def command() -> None:
    """Rewrite the SQLite file without what was deleted. Saving waits until that is done."""
    if connection.vendor != "sqlite":
        raise Problem("This is for SQLite. On PostgreSQL, run VACUUM FULL in psql.")
    with terminal.progress() as report:
        scrubbing.scrub(report, compact=True)
