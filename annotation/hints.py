"""A project's one extra question, such as who is speaking. A post's answer to it is its *hint*."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import Case, Count, F, Value, When

from annotation import settling
from annotation.models import Project
from annotation.names import PLACEHOLDERS, name_key
from annotation.reading.report import ImportReport
from jobs.problem import Problem

# The letters that the annotation screen has left, the top row first.
KEYS = "qwertyopdjkv"
MOST_ANSWERS = len(KEYS)
LONGEST_ANSWER, LONGEST_QUESTION = 60, 200

NOW_ASKED = "The project now asks an extra question, as this file has hints. Word it in Settings."
NEW_ANSWERS = "These hints are new answers to the project's extra question."


def offered(project: Project) -> list[tuple[str, str]]:
    """Each answer after its key, or none if the question is not being asked."""
    return list(zip(KEYS, project.hint_answers, strict=False)) if project.hint_question else []


def by_name(project: Project) -> dict[str, str]:
    """The answers by `name_key`."""
    return {name_key(answer): answer for answer in project.hint_answers}


def checked(project: Project, hint: str) -> str:
    """The answer as the project spells it."""
    known = by_name(project)
    if hint and name_key(hint) not in known:
        if not known:
            raise Problem(f"{project} asks no extra question. Leave the hint out.")
        choices = ", ".join(known.values())
        raise Problem(f"“{hint[:LONGEST_ANSWER]}” is not an answer here. They are: {choices}.")
    return known.get(name_key(hint), "")


def counts(project: Project) -> dict[str, int]:
    """How many labels have each hint. Some may have one that is no longer an answer."""
    return dict(project.labels.filter(hint__gt="").values_list("hint").annotate(Count("pk")))


@transaction.atomic
def ask(
    project: Project,
    question: str,
    answers: Sequence[str],
    renamed: Mapping[str, str] | None = None,
) -> None:
    """Set the question and its answers. A blank question is not asked.

    `renamed` gives the posts of an old answer to a new one. Those of an answer that is left out
    keep it, though no model learns it.
    """
    question, known = " ".join(question.split()), _distinct(answers)
    if len(question) > LONGEST_QUESTION:
        raise Problem(f"The question may have {LONGEST_QUESTION} characters. Shorten it.")
    if question and len(known) < 2:
        raise Problem("A question needs at least two different answers.")
    if len(known) > MOST_ANSWERS:
        raise Problem(f"A question can have {MOST_ANSWERS} answers at most.")
    successors = dict(known)
    for old, new in (renamed or {}).items():
        if name_key(new) not in known:
            raise Problem(f"“{old}” is to become “{new}”, which is not among the answers.")
        successors[name_key(old)] = known[name_key(new)]
    settling.lock(project)
    _store(project, question, known.values())
    _respell(project, successors)


@transaction.atomic
def make_room(project: Project, found: Collection[str], file: str, report: ImportReport) -> None:
    """Add the hints that were `found` in a file to the answers, and start asking."""
    if not found:
        return
    settling.lock(project)
    project.refresh_from_db(fields=["hint_question", "hint_answers"])
    known = by_name(project)
    new = sorted((each for each in found if name_key(each) not in known), key=name_key)
    if len(known) + len(new) > MOST_ANSWERS:
        raise Problem(
            f"{file} would bring the extra question over {MOST_ANSWERS} answers "
            f"({', '.join(new[:3])}, …). Name the right column (--column hint=NAME), or keep this "
            "one as metadata (--column hint=)."
        )
    for each in new if known else ():
        report.note(NEW_ANSWERS, each)
    if not project.hint_question:
        report.note(NOW_ASKED)
    column = name_key(report.columns.get("hint", "hint")).capitalize()[:LONGEST_QUESTION]
    _store(project, project.hint_question or column or "Hint", [*known.values(), *new])


def _distinct(answers: Iterable[str]) -> dict[str, str]:
    known: dict[str, str] = {}
    for answer in (" ".join(each.split()) for each in answers):
        if not name_key(answer) or len(answer) > LONGEST_ANSWER:
            raise Problem(f"An answer needs 1 to {LONGEST_ANSWER} characters.")
        if name_key(answer) in PLACEHOLDERS:
            raise Problem(f"In a file, “{answer}” means no answer. Say “None of these” instead.")
        known.setdefault(name_key(answer), answer)
    return known


def _store(project: Project, question: str, answers: Iterable[str]) -> None:
    project.hint_question, project.hint_answers = question, list(answers)
    project.save(update_fields=["hint_question", "hint_answers"])


def _respell(project: Project, successors: Mapping[str, str]) -> None:
    given = project.annotations.exclude(hint="").values_list("hint", flat=True).distinct()
    changes = {old: new for old in given if (new := successors.get(name_key(old), old)) != old}
    if not changes:
        return
    # In one statement, as two answers may be trading names.
    cases = [When(hint=old, then=Value(new)) for old, new in changes.items()]
    for rows in (project.annotations, project.labels):
        rows.filter(hint__in=changes).update(hint=Case(*cases, default=F("hint")))
    # Two answers that became one may together outvote a third.
    votes = project.annotations.filter(current=True).exclude(hint="").values("wording")
    contested = votes.annotate(kinds=Count("hint", distinct=True)).filter(kinds__gt=1)
    settling.settle(project, list(contested.values_list("wording", flat=True)))
