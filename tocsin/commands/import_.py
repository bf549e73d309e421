from pathlib import Path

import click
from django.template.defaultfilters import pluralize

from annotation import imports
from annotation.models import Import
from annotation.reading.options import Options
from annotation.reading.reader import Refused
from jobs.english import counted
from tocsin import terminal
from tocsin.file_options import reading_options

MOST_REFUSALS_SHOWN = 20


@click.command("import")
@click.argument("project")
@click.argument("files", nargs=-1, required=True, type=terminal.INPUT)
@reading_options
@terminal.json_option
def command(project: str, files: tuple[Path, ...], options: Options, as_json: bool) -> None:
    """Add the posts and labels in FILES to PROJECT, which is created if it is new.

    Nothing is stored unless every row can be read. Running it again adds nothing twice.
    """
    try:
        with terminal.progress() as progress:
            done = imports.from_files(project, files, options, progress)
    except Refused as refused:
        if refused.report.posts:
            good = refused.report.posts
            refused.args = (
                f"{refused} Nothing was stored; --skip-refused imports the other {good:,}.",
            )
        raise
    for source in done:
        if as_json:
            terminal.print_json({"id": source.pk, "file": source.name, **source.report})
        else:
            click.echo("\n".join(_lines(source)))


def _lines(source: Import) -> list[str]:
    report = source.report
    counts = [
        f"{counted(report['added'], 'post')} added",
        f"{report['already_there']:,} already there",
    ]
    names = {
        "without_text": "without text",
        "refused": "refused",
        "annotations": f"annotation{pluralize(report['annotations'])} added",
    }
    counts += [f"{report[key]:,} {name}" for key, name in names.items() if report[key]]
    lines = [f"{source.name} ({report['format']}): {', '.join(counts)}."]
    if renamed := [
        f"{field} from “{name}”" for field, name in report["columns"].items() if field != name
    ]:
        lines.append(f"  Columns: {', '.join(renamed)}.")
    if report["new_classes"]:
        lines.append(f"  New classes: {'; '.join(report['new_classes'])}.")
    for note in report["notes"]:
        more = note["count"] - len(note["examples"])
        places = "; ".join(note["examples"]) + (f"; and {more:,} more" if more else "")
        lines.append(f"  {note['message']}" + (f" ({places})" if note["examples"] else ""))
    for each in report["refusals"][:MOST_REFUSALS_SHOWN]:
        lines.append(f"  Refused {each['where']}: {each['cause']}")
    if report["refused"] > MOST_REFUSALS_SHOWN:
        lines.append("  --json lists more of the refused rows.")
    return lines
