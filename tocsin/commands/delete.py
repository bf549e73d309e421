import sys

import click

from annotation import search, times, tombstones
from annotation.models import Project
from jobs import runner
from jobs.problem import Problem
from keeping import dropping, erasing, selecting
from keeping.backups import making
from tocsin import terminal


@click.command("delete")
@terminal.project_argument
@click.option("--post", "ids", metavar="ID", multiple=True, help="This post. May be repeated.")
@click.option("--author", help="All that this author wrote, and what others reposted of it.")
@click.option("--text", help="The posts with these words.")
@click.option("--label", help="The posts that people gave this class.")
@click.option("--since", metavar="TIME", help="The posts written from this time on.")
@click.option("--until", metavar="TIME", help="Those written up to this time, or this date's end.")
@click.option("--reposts", is_flag=True, help="Also every other post with the same words.")
@click.option("--project", "whole", is_flag=True, help="The whole project, with its models.")
@click.option("--let-back", is_flag=True, help="Delete nothing: let deleted posts come in again.")
@click.option("--yes", "-y", is_flag=True, help="Don't ask.")
def command(
    project: Project,
    ids: tuple[str, ...],
    author: str | None,
    reposts: bool,
    whole: bool,
    let_back: bool,
    yes: bool,
    **conditions: str | None,
) -> None:
    """Delete posts of PROJECT, or all of it, for good."""
    given = {name: value.strip() for name, value in conditions.items() if value is not None}
    if sum(map(bool, [ids, author is not None, given, whole, let_back])) != 1:
        raise Problem(
            "Say what to delete, by one of: --post, --author, --project, or a filter of --text, "
            "--label, --since and --until."
        )
    if not all(given.values()):  # as from a script's unset variable
        raise Problem("An empty condition would match every post. Nothing was deleted.")
    if let_back:
        click.echo(f"Deleted posts that may come in again: {tombstones.lift(project):,}.")
        return
    if whole:
        _confirm(f"Delete {project} for good, with its posts ({project.tally.posts:,})", yes)
        dropping.request(project)
        done = f"{project} is deleted."
    else:
        selection = selecting.Selection(ids or None, author or "", _filter(project, given), reposts)
        done = f"Posts deleted: {_erase(project, selection, yes):,}."
    with terminal.progress() as report:
        runner.run_here("purge", project.pk, report)
    if any(making.folder().glob("*")):
        click.echo(f"The backups in {making.folder()} still hold what they held.", err=True)
    click.echo(done)


def _filter(project: Project, given: dict[str, str]) -> search.PostFilter | None:
    since, until = times.ends(given.get("since", ""), given.get("until", ""), project.zone)
    text, label = given.get("text", ""), given.get("label", "")
    return search.PostFilter(text=text, label=label, since=since, until=until) if given else None


def _erase(project: Project, selection: selecting.Selection, yes: bool) -> int:
    if selection.ids:
        known = selection.posts(project).values_list("external_id", flat=True)
        if unknown := set(selection.ids) - set(known):
            raise Problem(f"{project} has no post “{min(unknown)}”. Nothing was deleted.")
    extent = selecting.extent(project, selection)
    if not (extent.posts or extent.rejected):
        raise Problem(f"No post of {project} matches. Nothing was deleted.")
    if extent.reposts:
        click.echo(
            f"Other posts with the same words stay ({extent.reposts:,}). --reposts takes them too.",
            err=True,
        )
    _confirm(f"Delete posts ({extent.posts + extent.rejected:,}) of {project} for good", yes)
    with terminal.progress() as report:
        return erasing.erase_here(project, selection, report) + extent.rejected


def _confirm(deed: str, yes: bool) -> None:
    if not yes and not sys.stdin.isatty():
        raise Problem(f"{deed}? Give --yes to confirm. Nothing was deleted.")
    if not yes:
        click.confirm(f"{deed}?", abort=True, err=True)
