from dataclasses import replace
from pathlib import Path

import click

from annotation.models import Project
from annotation.reading import reader
from annotation.reading.columns import NAMES
from annotation.reading.options import Options
from learning import fluency, predictions, serving
from tocsin import terminal
from tocsin.file_options import reading_options


@click.command("predict")
@terminal.project_argument
@click.argument("file", type=terminal.INPUT)
@terminal.version_option
@reading_options
def command(project: Project, file: Path, number: int | None, options: Options) -> None:
    """Print a prediction for each post in FILE, in order, as JSONL. Nothing is stored."""
    served = replace(serving.numbered_or_live(project, number), gpu=True)
    # A fault in a field that a prediction does not use is no reason to refuse the file.
    unused = dict.fromkeys(NAMES.keys() - {"id", "text"}, "")
    options = replace(options, columns=unused | options.columns)
    with terminal.progress() as report:
        records = reader.read(file, options, report)
        texts = [record.text for record in records]
        read = predictions.for_texts(served, texts, report)
        for record, prediction in zip(records, read, strict=True):
            terminal.print_json({"id": record.id, **prediction})
    if warning := fluency.warning_for(served.version.settings["encoder"], texts):
        click.echo(warning, err=True)
