import click

from annotation.models import Project
from monitoring.questions import api, questions
from tocsin import terminal


@click.group("questions")
def command() -> None:
    """Standing questions. `search --question` and `summarize --question` answer them."""


@command.command("list")
@terminal.project_argument
@terminal.json_option
def listing(project: Project, as_json: bool) -> None:
    """The ready ones and the project's own."""
    every = questions.every(project)
    if as_json:
        terminal.print_json({"questions": [api.as_json(each) for each in every]})
    else:
        for each in every:
            click.echo(f"{each.slug}\t{', '.join(each.query.keywords) or each.query.name}")


@command.command()
@terminal.project_argument
@click.argument("name")
@click.option("--keyword", "keywords", multiple=True, help="A word that such posts have.")
@click.option("--template", "templates", multiple=True, help="Such as “NUMBER dead in LOCATION”.")
@click.option("--example", "examples", multiple=True, help="A whole post.")
def save(project: Project, name: str, **parts: tuple[str, ...]) -> None:
    """Add a question, or replace the parts given of one that is there. Options can be repeated."""
    given = {part: entries for part, entries in parts.items() if entries}
    if known := questions.find(project, name):
        saved = questions.change(project, known, **given)
    else:
        saved = questions.add(project, name, **given)
    click.echo(saved.slug)


@command.command()
@terminal.project_argument
@click.argument("name")
def delete(project: Project, name: str) -> None:
    """Delete a question. A ready one goes back to how it was shipped."""
    questions.delete(project, questions.named(project, name))
