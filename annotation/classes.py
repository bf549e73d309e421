"""A project's classes: finding them by name, and changing them in mid-event."""

from collections.abc import Iterable, Sequence
from typing import Any

import regex
from django.db import transaction
from django.db.models import F, QuerySet

from annotation import prepared, settling
from annotation.models import PostClass, Project, Tally
from annotation.names import name_key
from annotation.schemes import Entry
from jobs import service as jobs
from jobs.problem import Problem

MOST_CLASSES = 100
LONGEST_NAME = 100
# A class whose name says that its posts inform nobody starts out of briefings, and exempt from
# rationales. A manager can change both.
_IRRELEVANT = regex.compile(
    r"irrelevant|unrelated|\bspam\b|\boff.?topic"
    r"|\b(not|non).?(relevant|related|humanitarian|informative|applicable|serviceable)"
)


def informs(name: str) -> bool:
    return not (_IRRELEVANT.search(name_key(name)) or "sympathy" in name_key(name))


def irrelevant(among: Iterable[PostClass]) -> PostClass | None:
    """The class for posts that are of no use, if there is one and no doubt which."""
    found = [each for each in among if _IRRELEVANT.search(name_key(each.name))]
    return found[0] if len(found) == 1 else None


def by_name(project: Project) -> dict[str, PostClass]:
    """Classes by `name_key`. The name of a merged class leads to the one that took it over."""
    return {name_key(each.name): today for each, today in _with_successors(project)}


def named(project: Project, names: Iterable[str]) -> list[PostClass]:
    known = by_name(project)
    found = []
    for name in names:
        if name_key(name) not in known:
            choices = ", ".join(each.name for each in project.active_classes()) or "none yet"
            raise Problem(f"{project} has no class “{name}”. Its classes are: {choices}.")
        found.append(known[name_key(name)])
    return found


def names(project: Project) -> dict[int, str]:
    """The name for each class id, now that some may have been merged."""
    return {each.pk: today.name for each, today in _with_successors(project)}


@transaction.atomic
def ensure(project: Project, entries: Sequence[Entry]) -> None:
    """Add those of these classes that the project lacks."""
    known = set(by_name(project))
    for entry in entries:
        if name_key(entry.name) not in known:
            add(project, **entry._asdict())
            known.add(name_key(entry.name))


@transaction.atomic
def add(project: Project, name: str, **fields: Any) -> PostClass:
    count = project.classes.count()
    if project.classes.filter(retired=False).count() >= MOST_CLASSES:
        raise Problem(f"A project can have {MOST_CLASSES} classes at most.")
    useful = informs(name)
    fields = {"position": count, "needs_rationale": useful, "in_briefings": useful, **fields}
    added = project.classes.create(name=_free_name(project, name), **fields)
    jobs.announce("labels changed", project.pk)
    return added


@transaction.atomic
def change(post_class: PostClass, **fields: Any) -> None:
    """Rename, describe, move, retire or restore a class. Its labels stay as they are."""
    project = post_class.project
    if post_class.merged_into:
        raise Problem(f"“{post_class}” was merged into “{post_class.merged_into}”. Change that.")
    if "name" in fields:
        fields["name"] = _free_name(project, fields["name"], post_class)
    retiring = fields.get("retired", post_class.retired) != post_class.retired
    for field, value in fields.items():
        setattr(post_class, field, value)
    post_class.save()
    if retiring:
        _changed_what_models_learn(post_class)
    else:
        jobs.announce("labels changed", project.pk)


@transaction.atomic
def move(post_class: PostClass, by: int) -> None:
    """Shift a class among those in use, which also changes its key on the annotation screen."""
    order = post_class.project.active_classes()
    if post_class in order:
        place = order.index(post_class)
        order.insert(max(place + by, 0), order.pop(place))
        for position, each in enumerate(order):
            each.position = position
        PostClass.objects.bulk_update(order, ["position"])


@transaction.atomic
def merge(source: PostClass, target: PostClass) -> None:
    """Give `target` every label that `source` has. Files that name `source` keep working."""
    project = source.project
    if source == target or target.project_id != project.pk or target.retired or source.merged_into:
        raise Problem("Merge a class into another one that is in use in the same project.")
    affected = project.annotations.filter(classes__has=source.pk)
    wording_ids = set(affected.values_list("wording_id", flat=True))
    for old in set(affected.values_list("classes", flat=True)):
        new = sorted({target.pk if each == source.pk else each for each in old})
        project.annotations.filter(classes=old).update(classes=new)
    project.classes.filter(merged_into=source).update(merged_into=target)
    source.merged_into, source.retired = target, True
    source.save()
    settling.settle(project, wording_ids)
    _changed_what_models_learn(source)


def successors(project: Project) -> dict[int, PostClass]:
    """What each class's id stands for today."""
    return {each.pk: successor for each, successor in _with_successors(project)}


def _with_successors(project: Project) -> list[tuple[PostClass, PostClass]]:
    """Each class with the one that it was merged into, or else with itself."""
    by_id = {each.pk: each for each in _all(project)}
    return [(each, by_id[each.merged_into_id or each.pk]) for each in by_id.values()]


@prepared.rows
def _all(project: Project) -> QuerySet[PostClass]:
    return PostClass.objects.filter(project=project)


def _changed_what_models_learn(post_class: PostClass) -> None:
    project = post_class.project
    project.queue.filter(suggested_classes__has=post_class.pk).update(
        suggested_classes=(), suggested_rationale=None, confidence=None
    )
    Tally.objects.filter(project=project).update(revision=F("revision") + 1)
    jobs.announce("model changed", project.pk)


def _free_name(project: Project, name: str, owner: PostClass | None = None) -> str:
    name = " ".join(name.split())
    if not name_key(name) or len(name) > LONGEST_NAME:
        raise Problem(f"A class needs a name of 1 to {LONGEST_NAME} characters.")
    for other in project.classes.all():
        if other != owner and name_key(other.name) == name_key(name):
            raise Problem(f"{project} already has a class “{other}”. Pick another name, or merge.")
    return name
