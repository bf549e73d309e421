import click

from annotation import undoing
from annotation.models import Import, Project
from jobs.problem import Problem
from tocsin import terminal


@click.command("imports")
@terminal.project_argument
@click.option("--undo", type=int, metavar="NUMBER", help="Take out what that import added.")
def command(project: Project, undo: int | None) -> None:
    """List the files that were imported into PROJECT, or undo one."""
    if undo is None:
        for each in project.imports.exclude(state=Import.State.UPLOADED).reverse():
            when = f"{each.created_at.astimezone(project.zone):%Y-%m-%d %H:%M}"
            added = f"{each.report.get('added', 0):,} added"
            click.echo("\t".join([str(each.pk), when, each.state, added, each.name]))
        return
    if not (source := project.imports.filter(pk=undo).first()):
        raise Problem(
            f"{project} has no import {undo}. `tocsin imports {project.slug}` lists them."
        )
    undoing.check(source)
    with terminal.progress() as progress:
        undoing.take_out(source, progress)
    kept = source.report["kept"]
    click.echo(
        f"{source} is undone."
        + (f" {kept:,} of its posts stay, as they were annotated or flagged since." if kept else "")
    )
