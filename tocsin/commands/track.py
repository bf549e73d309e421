from dataclasses import replace
from pathlib import Path

import click
from django.db import transaction

from annotation import accounts, projects
from annotation.models import Project
from annotation.reading.options import Options
from jobs.english import counted
from jobs.problem import Problem
from jobs.runner import Report
from monitoring.tracking import files, seeds, service
from tocsin import terminal
from tocsin.file_options import reading_options


@click.command("track")
@click.argument("name", metavar="PROJECT")
@click.argument("stream", type=terminal.INPUT)
@click.option(
    "--seeds",
    "seed_file",
    type=terminal.INPUT,
    help="Some 50 posts about the event. Without it, the project's tracker goes on.",
)
@click.option(
    "--graphs-only", is_flag=True, help="Start without the encoder: less accurate, far quicker."
)
@reading_options
def command(
    name: str, stream: Path, seed_file: Path | None, graphs_only: bool, options: Options
) -> None:
    """Keep the posts in STREAM that are about the event, and print them as JSONL.

    PROJECT is created if it is new, and goes on tracking the posts that arrive live. Labels in
    STREAM are neither read nor stored.
    """
    project = projects.find(name)
    if not (seed_file or (project and service.current(project))):
        raise Problem(f"“{name}” tracks no event yet. Give some posts about it with --seeds FILE.")
    if graphs_only and not seed_file:
        raise Problem("--graphs-only is chosen when tracking starts. Give --seeds FILE with it.")
    options = replace(options, time_zone=options.time_zone or (project and project.time_zone) or "")
    texts = _seeds(seed_file, options) if seed_file else []
    with terminal.progress() as progress, files.opened(stream, options, progress) as posts:
        with transaction.atomic():
            zone = options.time_zone or "UTC"
            project = project or projects.create(name, accounts.owner(), time_zone=zone)
            if seed_file:
                service.start(project, texts, use_encoder=not graphs_only)
        _prepare(project, progress)
        count = 0
        for record in posts.kept(project, bool(seed_file), progress):
            terminal.print_json(record.as_json())
            count += 1
    report = posts.report
    refused = f" {report.refused:,} more could not be read." if report.refused else ""
    click.echo(f"Kept {count:,} of {counted(report.posts, 'post')}.{refused}", err=True)


def _seeds(path: Path, options: Options) -> list[str]:
    """The options describe the stream, and serve the seeds only if those can't be read without."""
    try:
        texts = seeds.from_file(path)
    except Problem:
        texts = seeds.from_file(path, options)
    if len(set(texts)) < seeds.FEW:
        click.echo("With so few seeds, much will be missed. Some 50 are best.", err=True)
    return texts


def _prepare(project: Project, progress: Report) -> None:
    try:
        service.prepare(project, progress)
    except Problem as problem:
        click.echo(f"Tracking by the graphs alone. {problem}", err=True)
