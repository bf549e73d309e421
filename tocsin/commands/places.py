from pathlib import Path
from typing import Any

import click

from annotation.models import Project
from annotation.places import gazetteers, lookup, mentions, suggesting
from jobs.problem import Problem
from jobs.runner import Report
from monitoring.places import counts, exporting, serializers
from tocsin import terminal

MOST_AMBIGUOUS = 10
_BY_SUFFIX = {".csv": "csv", ".geojson": "geojson", ".json": "geojson"}


@click.command("places")
@terminal.project_argument
@click.option(
    "--area",
    "areas",
    multiple=True,
    metavar="NAME",
    help="First load GeoNames' places in this country, state or province. “auto” asks the posts.",
)
@click.option(
    "--gazetteer",
    "files",
    multiple=True,
    type=terminal.INPUT,
    help="First load your own places, from CSV, Excel or GeoJSON.",
)
@click.option("--place", default="", help="Only this place, and those in it.")
@click.option("--label", default="", metavar="CLASS", help="By people, or else by the model.")
@click.option("--level", type=click.IntRange(0, 5), help="Add up to this administrative level.")
@click.option("--since", default="", metavar="TIME", help="In the project's zone, unless it says.")
@click.option("--until", default="", metavar="TIME", help="A bare date takes in that whole day.")
@click.option(
    "--format",
    "name",
    type=click.Choice(list(exporting.FORMATS)),
    help="Default: a table, or as FILE ends. The CSV has HXL tags.",
)
@click.option("--output", "-o", metavar="FILE", type=terminal.OUTPUT)
@terminal.json_option
def command(
    project: Project,
    areas: tuple[str, ...],
    files: tuple[Path, ...],
    name: str | None,
    output: Path | None,
    as_json: bool,
    **fields: Any,
) -> None:
    """Count PROJECT's posts by the places that they name."""
    if as_json and (name or output):
        raise Problem("--json prints the counts. For a file, use --format or --output alone.")
    if output and not (name := name or _BY_SUFFIX.get(output.suffix.lower())):
        raise Problem(f"End {output} in .geojson or .csv, or give --format.")
    wanted = serializers.asked(fields, project.zone)
    with terminal.progress() as report:
        _load(project, ",".join(areas), files, report)
        mentions.catch_up(project, report)
    found = counts.of(project, wanted, most=None)
    if as_json:
        terminal.print_json(exporting.as_json(found))
    elif name:
        with terminal.file_or_stdout(output) as file:
            file.write(exporting.FORMATS[name].write(project, found))
    else:
        _print(found)


def _load(project: Project, areas: str, files: tuple[Path, ...], report: Report) -> None:
    if areas and files:
        raise Problem("Give either --area or --gazetteer.")
    if files:
        gazetteers.use_files(project, [(each, each.name) for each in files], report)
    elif areas == "auto" or not (areas or lookup.gazetteer(project)):
        if not (suggested := suggesting.of_project(project)):
            raise Problem(
                "The posts don't show which area they are about. Give --area COUNTRY or "
                "--gazetteer FILE."
            )
        if not areas:
            raise Problem(
                f"{project} has no gazetteer yet. Its posts suggest --area “{suggested}”, which "
                "--area auto takes. For your own places, give --gazetteer FILE."
            )
        gazetteers.use_areas(project, suggested, report)
    elif areas:
        gazetteers.use_areas(project, areas, report)


def _print(found: counts.Counts) -> None:
    for row in found.rows:
        click.echo(f"{row.posts:>9,}  {row.place} ({row.place.code})")
    notes = [f"{found.placed:,} of {found.considered:,} posts name a place."]
    if found.placed and not found.rows:
        notes.append(f"None of those places lies in an area of level {found.wanted.level}.")
    if found.ambiguous:
        listed = (f"{each.written} ({each.posts:,})" for each in found.ambiguous[:MOST_AMBIGUOUS])
        notes.append(f"Ambiguous, and not counted: {', '.join(listed)}.")
    source = filter(None, [found.gazetteer.title, found.gazetteer.credit])
    click.echo("\n".join([*notes, f"Places: {', from '.join(source)}."]), err=True)
