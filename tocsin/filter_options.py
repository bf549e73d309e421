"""The options of every command that takes only some of a project's posts."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from annotation import search, times
from annotation.models import Annotation, Project, Split
from annotation.places import mentions

_OPTIONS = [
    click.option("--text", default="", help="Only posts with these words."),
    click.option("--label", default="", help="Only posts that people gave this class."),
    click.option(
        "--priority",
        type=click.Choice(Annotation.Priority.values),
        help="Only posts that people gave this priority.",
    ),
    click.option("--annotator", default="", help="Only posts that this person labelled."),
    click.option("--author", default="", help="Only this author's posts."),
    click.option(
        "--state", type=click.Choice(list(search.STATES)), help="Only posts in this state."
    ),
    click.option("--split", type=click.Choice(Split.values), help="Only posts in this split."),
    click.option("--language", default="", help="Only posts in this language: its name or code."),
    click.option("--place", default="", help="Only posts that name this place, or one in it."),
    click.option("--since", metavar="TIME", help="Only posts from this time on."),
    click.option("--until", metavar="TIME", help="Only posts up to this time, or this date's end."),
]


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command that has a project one argument more, `wanted`."""

    @wraps(command)
    def with_filter(project: Project, **others: Any) -> None:
        given = {each.name: others.pop(each.name, None) for each in fields(search.PostFilter)}
        given["since"], given["until"] = times.ends(given["since"], given["until"], project.zone)
        if given["place"]:
            mentions.catch_up(project)
        wanted = search.PostFilter(**{name: value for name, value in given.items() if value})
        command(project=project, wanted=wanted, **others)

    for option in reversed(_OPTIONS):
        with_filter = option(with_filter)
    return with_filter
