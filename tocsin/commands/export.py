from pathlib import Path

import click

from annotation.exports import Choices, Export
from annotation.formats import FORMATS, WRITABLE
from annotation.models import Project
from annotation.search import PostFilter
from jobs.problem import Problem
from tocsin import terminal
from tocsin.filter_options import filter_options

_BY_SUFFIX = {FORMATS[name].suffix: name for name in ("csv", "excel")}
_NOT_JSONL = {".gz", ".ods", ".parquet", ".tsv", ".xls", ".xml", ".zip"}


@click.command("export")
@terminal.project_argument
@click.option(
    "--format", "name", type=click.Choice(WRITABLE), help="Default: jsonl, or as FILE ends."
)
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    type=terminal.OUTPUT,
    help="Default: stdout.",
)
@click.option("--each-annotator", is_flag=True, help="Everyone's own answer, not the settled one.")
@click.option("--predictions", is_flag=True, help="Add the live model's, in a field of their own.")
@click.option("--pseudonymise", is_flag=True, help="Replace authors, handles and phone numbers.")
@click.option("--ids-only", is_flag=True, help="Leave out texts, authors and metadata.")
@filter_options
def command(
    project: Project,
    name: str | None,
    output: Path | None,
    each_annotator: bool,
    predictions: bool,
    pseudonymise: bool,
    ids_only: bool,
    wanted: PostFilter,
) -> None:
    """Write PROJECT's posts, with their labels and rationales."""
    if output and not name and output.suffix.lower() in _NOT_JSONL:
        raise Problem(f"{output} would hold JSONL. Use .jsonl, .csv or .xlsx, or give --format.")
    name = name or _BY_SUFFIX.get(output.suffix.lower() if output else "", "jsonl")
    posts = wanted.posts(project)
    with terminal.progress() as progress:
        predict = None
        if predictions or FORMATS[name].needs_predictions:
            from learning import exporting  # slow to import

            predict = exporting.made_here(project, posts, progress)
        choices = Choices(name, each_annotator, pseudonymise, ids_only)
        export = Export(project, choices, posts, predict, progress)
        with terminal.file_or_stdout(output) as file:
            file.writelines(export.chunks())
