"""Creating, finding and setting up projects."""

from collections.abc import Collection, Sequence
from typing import Any

from django.conf import settings as django_settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.module_loading import import_string
from django.utils.text import slugify

from annotation import classes
from annotation.models import Member, Project, Role, Tally
from annotation.schemes import SCHEMES, Entry
from jobs import service as jobs
from jobs.problem import Problem


@transaction.atomic
def create(
    name: str, manager: User, entries: Sequence[Entry] = (), scheme: str = "", **settings: Any
) -> Project:
    """A ready `scheme` brings its classes, ahead of `entries`, and turns on what it needs."""
    if scheme:
        ready = SCHEMES[scheme]
        entries = [*ready.entries, *entries]
        settings |= {name: True for name in ("multi_label", "priorities") if getattr(ready, name)}
    project = Project(name=" ".join(name.split()), slug=_slug(name), **settings)
    if not project.slug:
        raise Problem("A project's name needs at least one letter or digit.")
    if find(name):
        raise Problem(f"There is already a project called “{project}”. Pick another name.")
    _save(project, settings)
    Tally.objects.create(project=project)
    Member.objects.create(project=project, user=manager, role=Role.MANAGER)
    classes.ensure(project, entries)
    return project


@transaction.atomic
def change(project: Project, **settings: Any) -> None:
    """Change settings. A new name leaves the slug, and so every link and script, as it is."""
    if settings.get("multi_label") is False:
        label_sets = project.labels.values_list("classes", flat=True).distinct()
        if any(len(each) > 1 for each in label_sets):
            raise Problem("Some posts have several classes. Give each of them one first.")
    for field, value in settings.items():
        setattr(project, field, value)
    _save(project, settings)
    jobs.announce("labels changed", project.pk)


def find(name: str) -> Project | None:
    """The project with this slug or name."""
    projects = Project.objects.filter(deleting=False)
    return projects.filter(slug=_slug(name)).first() or projects.filter(name=name).first()


def named(name: str) -> Project:
    if project := find(name):
        return project
    known = ", ".join(Project.objects.filter(deleting=False).values_list("slug", flat=True))
    advice = f"The projects are: {known}." if known else "Create one with `tocsin import`."
    raise Problem(f"There is no project “{name}”. {advice}")


def memberships(user: User) -> QuerySet[Member]:
    """The only way from a person to a project."""
    members = Member.objects.filter(user=user, removed=False)
    return members.select_related("project__tally", "user").order_by("project__name")


def _slug(name: str) -> str:
    return slugify(name.replace(".", "-"), allow_unicode=True)


def choices(field: str) -> list[str]:
    """The values that `encoder` or `strategy` may have, the default first."""
    return import_string(django_settings.PROJECT_CHOICES[field])()


def _save(project: Project, fields: Collection[str]) -> None:
    for field in django_settings.PROJECT_CHOICES.keys() & fields:
        if (value := getattr(project, field)) and value not in choices(field):
            raise Problem(f"{field}: “{value}” is not one of {', '.join(choices(field))}.")
    try:
        project.full_clean()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Problem(f"{field}: {messages[0]}") from error
    project.save()
