from typing import Any

import click
import regex

from annotation import bulk
from annotation.exports import Export
from annotation.models import Post, Project
from annotation.search import PostFilter
from annotation.words import unescaped
from jobs.problem import Problem
from monitoring.questions import questions
from monitoring.search import exact, finding, index, service
from tocsin import terminal
from tocsin.filter_options import filter_options


@click.command("search")
@terminal.project_argument
@click.argument("query", nargs=-1)
@click.option("--like", default="", metavar="ID", help="In place of QUERY: more like this post.")
@click.option("--question", default="", metavar="NAME", help="Or answer a standing question.")
@click.option(
    "--top",
    type=click.IntRange(1, finding.MOST_RESULTS),
    default=20,
    show_default=True,
    metavar="K",
)
@filter_options
@terminal.json_option
def command(
    project: Project,
    query: tuple[str, ...],
    like: str,
    question: str,
    top: int,
    wanted: PostFilter,
    as_json: bool,
) -> None:
    """Find posts by their meaning and their words, the best first and each text once.

    A "quoted phrase", a mention or a link in QUERY must be in the post.
    """
    asked = service.Asked(" ".join(query), like, question)
    # Refused before the vectors are made, which can take minutes.
    if question:
        questions.named(project, question)
    elif not like:
        exact.Words.of(asked.query)
    elif not project.posts.filter(external_id=like).exists():
        raise Problem(f"{project} has no post with the id “{like}”.")
    posts = None if wanted == PostFilter() else wanted.posts(project)
    with terminal.progress() as report:
        index.complete(project, report)
    found = service.find(project, asked, posts, top)
    for note in found.notes:
        click.echo(note, err=True)
    results = _as_json(project, found)
    if as_json:
        terminal.print_json({"posts": results, **found.account})
    else:
        for each in results:
            click.echo(f"{_printable(each['id'])}\t{_printable(unescaped(each['text']))}")


def _as_json(project: Project, found: finding.Found) -> list[dict[str, Any]]:
    hits = {hit.post: hit for hit in found.hits}
    posts = Post.objects.filter(pk__in=bulk.among(hits))
    by_id = {each["id"]: each for each in Export(project, posts=posts).posts()}
    ids = dict(posts.values_list("pk", "external_id"))
    return [
        by_id[ids[pk]] | {"score": hit.score, "reposts": hit.reposts}
        for pk, hit in hits.items()
        if pk in ids
    ]


def _printable(text: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    return " ".join(regex.sub(r"\p{Cc}", " ", text).split())
