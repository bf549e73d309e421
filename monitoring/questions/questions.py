"""Standing questions: the ready ones, as a team may have changed them, and the team's own."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from annotation import text_index
from annotation.models import Project
from jobs.problem import Problem
from monitoring.questions.query import Query
from monitoring.questions.ready import READY
from summarization.models import Edition

MOST_QUESTIONS = 50  # of a project's own
MOST_ENTRIES = 30  # in each part
LONGEST_NAME, LONGEST_ENTRY = 100, 400
PARTS = ("keywords", "templates", "examples")


class Standing(NamedTuple):
    slug: str
    query: Query
    ready: bool  # Tocsin ships one with this slug
    saved: bool  # the team wrote or changed it


def every(project: Project) -> list[Standing]:
    ready = {_slug(each.name): Standing(_slug(each.name), each, True, False) for each in READY}
    saved = {}
    for row in project.questions.all():
        query = Query(row.name, *(tuple(getattr(row, part)) for part in PARTS))
        saved[row.slug] = Standing(row.slug, query, row.slug in ready, True)
    return list((ready | saved).values())


def find(project: Project, name: str) -> Standing | None:
    """The one with this slug or name."""
    known = every(project)
    by_key = {_slug(each.query.name): each for each in known} | {each.slug: each for each in known}
    return by_key.get(_slug(name))


def named(project: Project, name: str) -> Standing:
    if question := find(project, name):
        return question
    slugs = ", ".join(each.slug for each in every(project))
    raise Problem(f"{project} has no standing question “{name}”. Its questions are: {slugs}.")


def add(project: Project, name: str, **parts: Sequence[str]) -> Standing:
    if project.questions.count() >= MOST_QUESTIONS:
        raise Problem(f"A project can have {MOST_QUESTIONS} questions of its own at most.")
    fields = _checked(project, None, name, **parts)
    try:
        with transaction.atomic():
            project.questions.create(slug=_slug(name), **fields)
    except IntegrityError:
        raise Problem(_taken(name)) from None
    return named(project, name)


@transaction.atomic
def change(project: Project, question: Standing, **changes: Any) -> Standing:
    """A new name leaves the slug, and so its links and briefings, as they are."""
    fields = _checked(project, question, **(question.query._asdict() | changes))
    project.questions.update_or_create(slug=question.slug, defaults=fields)
    _outdate_briefings(project, question)
    return named(project, question.slug)


@transaction.atomic
def delete(project: Project, question: Standing) -> None:
    """A ready one goes back to how it was shipped."""
    if not question.saved:
        raise Problem(f"“{question.query.name}” comes with Tocsin: it can be changed, not deleted.")
    following = project.briefings.filter(recipe_fields__question=question.slug)
    if not question.ready and (saved := following.exclude(name="").first()):
        raise Problem(f"The saved briefing “{saved}” follows this question. Delete that first.")
    project.questions.filter(slug=question.slug).delete()
    _outdate_briefings(project, question)


def _outdate_briefings(project: Project, question: Standing) -> None:
    editions = Edition.objects.filter(briefing__project=project)
    editions.filter(recipe_fields__question=question.slug).update(basis="")


def _checked(
    project: Project, own: Standing | None, name: str, **parts: Sequence[str]
) -> dict[str, object]:
    name = " ".join(name.split())
    if not _slug(name) or len(name) > LONGEST_NAME:
        raise Problem(f"A question needs a name with 1 to {LONGEST_NAME} letters or digits.")
    if (other := find(project, name)) and other != own:
        raise Problem(_taken(name))
    tidy = {
        part: list(dict.fromkeys(" ".join(e.split()) for e in entries if text_index.terms(e)))
        for part, entries in parts.items()
    }
    if not any(tidy.values()):
        raise Problem("A question needs at least one keyword, template or example post.")
    for part, entries in tidy.items():
        if len(entries) > MOST_ENTRIES or any(len(each) > LONGEST_ENTRY for each in entries):
            raise Problem(
                f"Give at most {MOST_ENTRIES} {part}, of {LONGEST_ENTRY} characters each."
            )
    return {"name": name, **tidy}


def _taken(name: str) -> str:
    return f"There is already a question called “{name}”. Change that one, or pick another name."


def _slug(name: str) -> str:
    return slugify(name, allow_unicode=True)[:LONGEST_NAME].strip("-_")
