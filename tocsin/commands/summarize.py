from pathlib import Path
from typing import Any

import click

from annotation.models import Project
from jobs.problem import Problem
from monitoring.questions import questions
from summarization import briefings, documents, recipes
from summarization.drafts import service as drafts
from summarization.drafts.reading import DraftReading
from summarization.reading import Reading
from summarization.summarizers import methods
from tocsin import terminal

_NOT_MARKDOWN = {".doc", ".html", ".json", ".odt", ".pdf", ".rtf"}


def _weights(
    ctx: click.Context, param: click.Parameter, given: tuple[str, ...]
) -> dict[str, float]:
    try:
        pairs = (each.rsplit("=", 1) for each in given)
        return {name: float(number) for name, number in pairs}
    except ValueError:
        raise Problem("Write a weight as CLASS=NUMBER, such as --weight needs=2.") from None


@click.command("summarize")
@terminal.project_argument
@click.option("--label", "labels", multiple=True, metavar="CLASS", help="Only these classes.")
@click.option("--question", default="", metavar="NAME", help="Only on this standing question.")
@click.option("--place", default="", help="Only posts that name this place, or one in it.")
@click.option("--since", default="", metavar="TIME", help="In the project's zone, unless it says.")
@click.option("--until", default="", metavar="TIME", help="A bare date takes in that whole day.")
@click.option("--hours", type=click.IntRange(1, recipes.MOST_HOURS), help="Only the last so many.")
@click.option(
    "--words",
    type=click.IntRange(1, recipes.MOST_WORDS),
    help="The limit: 200, or 600 for a timeline, or 100 for each class with --view classes.",
)
@click.option(
    "--view", type=click.Choice(list(recipes.VIEWS)), default="overall", show_default=True
)
@click.option(
    "--method", type=click.Choice(list(methods.METHODS)), default=methods.DEFAULT, show_default=True
)
@click.option(
    "--weight", "weights", multiple=True, metavar="CLASS=N", callback=_weights, help="0 leaves out."
)
@click.option("--minimum", type=click.IntRange(0, 100), default=0, help="Posts of each class.")
@click.option("--new", "only_new", is_flag=True, help="Only what the last saved briefing lacked.")
@click.option("--save", "name", default="", metavar="NAME", help="Keep it under this name.")
@click.option(
    "--output",
    type=terminal.OUTPUT,
    help="A file to write: Word if it ends in .docx, or else Markdown.",
)
@click.option("--personal", is_flag=True, help="Keep handles and phone numbers in a document.")
@click.option("--draft", "shape", flag_value="plain", help="Have T5 turn it into prose.")
@click.option("--draft-by-cluster", "shape", flag_value="clusters", help="A paragraph for each.")
@terminal.json_option
def command(
    project: Project,
    name: str,
    output: Path | None,
    personal: bool,
    as_json: bool,
    shape: str | None,
    **asked: Any,
) -> None:
    """Write a briefing: the few posts that cover what the rest say."""
    if output and as_json:
        raise Problem("--output writes a document. To keep the JSON, redirect it with “>”.")
    suffix = output.suffix.lower() if output else ""
    if suffix in _NOT_MARKDOWN:
        raise Problem(f"{output} would hold Markdown. End it in .md, or in .docx for Word.")
    asked["question"] = asked["question"] and questions.named(project, asked["question"]).slug
    recipe = recipes.make(project, **asked)
    # Opened first: an edition that was saved but never written out would hide its news from --new.
    with terminal.file_or_stdout(output) as file:
        with terminal.progress() as report:
            edition = briefings.write_now(project, recipe, report, name)
            draft = (
                DraftReading(drafts.write(edition, shape, report), not personal) if shape else None
            )
        reading = Reading(edition, masked=not personal)
        if as_json or output:
            for note in reading.notes + (draft.notes if draft else []):
                click.echo(note, err=True)
        if as_json:
            terminal.print_json(reading.as_json() | ({"draft": draft.as_json()} if draft else {}))
        else:
            write = documents.word if suffix == ".docx" else documents.markdown
            file.write(write(draft.outline() if draft else documents.outline(reading)))
