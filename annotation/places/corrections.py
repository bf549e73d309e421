"""People's word on what a name means: in one text and its reposts, or everywhere."""

import uuid

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from annotation import settling
from annotation.models import (
    Gazetteer,
    Member,
    Mention,
    Place,
    PlaceCorrection,
    PlaceName,
    Post,
    Project,
    Role,
)
from annotation.places import lookup, mentions, naming, spelling
from annotation.places.entries import LONGEST_NAME, near
from jobs import service as jobs
from jobs.problem import Problem


@transaction.atomic
def correct(member: Member, name: str, place: str, post: Post | None = None) -> PlaceCorrection:
    """`name` means `place`, or with none is not a place. With no post, that holds everywhere.

    With a post and no name, the place is added to it.
    """
    project = member.project
    _check_role(member, everywhere=post is None)
    settling.lock(project)
    lookup.required(project)
    meant = lookup.named(project, place) if place.strip() else None
    name = " ".join(name.split()) or (meant.name if meant and post else "")
    key = spelling.key(name)
    if not key or len(name) > LONGEST_NAME:
        raise Problem(f"Give the name as the posts write it, in 1 to {LONGEST_NAME} characters.")
    wording_id = post.wording_id if post else None
    rows = project.place_corrections.filter(wording=wording_id, key=key)
    was_no_place = rows.filter(code="").exists()
    rows.delete()
    correction = PlaceCorrection(
        project=project, wording_id=wording_id, key=key, written=name, by=member.user
    )
    _point_at(correction, meant)
    if post:
        mentions.read_again(project, post.wording_id)
        return correction
    _apply(project, key, meant)
    listed = PlaceName.objects.filter(project=project, key=key).exists()
    _changed(project, read_again=was_no_place or not listed)
    return correction


@transaction.atomic
def withdraw(member: Member, correction: PlaceCorrection) -> None:
    _check_role(member, everywhere=correction.wording_id is None)
    settling.lock(member.project)
    correction.delete()
    if correction.wording_id is None:
        _changed(member.project, read_again=True)
    elif lookup.gazetteer(member.project):
        mentions.read_again(member.project, correction.wording_id)


def everywhere(project: Project) -> QuerySet[PlaceCorrection]:
    return project.place_corrections.filter(wording=None).select_related("by").order_by("-at")


def state(project: Project) -> object:
    """Equal for as long as the same texts would have the same places."""
    found = lookup.gazetteer(project)
    return found and (found.stamp, project.place_corrections.aggregate(Count("pk"), Max("pk")))


def carry_over(project: Project) -> None:
    """Point corrections at a new gazetteer's places: by code, or else by name and position.

    One whose place it lacks waits for a gazetteer that has it.
    """
    for each in project.place_corrections.exclude(code=""):
        namesakes = lookup.called(project, naming.keys(each.name))
        same_code = lookup.places(project).filter(code=each.code).first()
        if same_code and (same_code in namesakes or _is_near(each, same_code)):
            continue
        if meant := lookup.chosen([place for place in namesakes if _is_near(each, place)]):
            _point_at(each, meant)
        elif same_code:  # two files that number their rows
            each.code = f"former {each.code}"[:300]
            each.save()


def _is_near(correction: PlaceCorrection, place: Place) -> bool:
    same_area = naming.keys(correction.area) & naming.keys(place.area)
    return bool(same_area) or near(correction, place)


def _point_at(correction: PlaceCorrection, place: Place | None) -> None:
    for name in ("code", "name", "area", "latitude", "longitude") if place else ():
        setattr(correction, name, getattr(place, name))
    correction.save()


def _apply(project: Project, key: str, place: Place | None) -> None:
    """At once, where reading every text again would take a minute."""
    standing = (Mention.Basis.CONTEXT, Mention.Basis.CORRECTED)
    affected = project.mentions.filter(key=key).exclude(basis__in=standing)
    if place:
        affected.update(place=place, basis=Mention.Basis.SETTLED)
    else:
        affected.delete()


def _changed(project: Project, read_again: bool) -> None:
    row = Gazetteer.objects.filter(pk=project.pk)
    row.update(stamp=uuid.uuid4().hex, changed_at=timezone.now())
    if read_again:
        row.update(last_wording=0)
        jobs.request("locate", project.pk)


def _check_role(member: Member, everywhere: bool) -> None:
    if everywhere and not member.may(Role.REVIEWER):
        raise PermissionDenied("Settling a name for every post needs the reviewer role.")
