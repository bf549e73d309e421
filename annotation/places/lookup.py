"""The place that a person typed, and the posts that name it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import F, QuerySet

from annotation import bulk
from annotation.models import Gazetteer, Mention, Place, PlaceName, Project
from annotation.places import choosing, cues, naming, spelling
from annotation.places.choosing import Spot
from jobs.problem import Problem

MOST_LISTED = 8
MOST_OFFERED = 12
HELP = "A place's name or code. It takes in the places that lie in it."
_WITH_CODE = re.compile(r"(.*)\[(.+)\]")  # as `in_full` writes it


def gazetteer(project: Project) -> Gazetteer | None:
    return Gazetteer.objects.filter(pk=project.pk).first()


def required(project: Project) -> Gazetteer:
    if found := gazetteer(project):
        return found
    raise Problem(
        f"{project} has no gazetteer yet. Set its area on the Places page, or with "
        f"`tocsin places {project.slug} --area COUNTRY`."
    )


def places(project: Project) -> QuerySet[Place]:
    return project.places.defer("outline")


def spot(place: Place) -> Spot:
    return Spot(place.pk, place.codes, place.level, place.population)


def called(project: Project, keys: Iterable[str]) -> list[Place]:
    """The places with any of these names, the largest first."""
    names = PlaceName.objects.filter(project=project, key__in=list(keys))
    found = Place.objects.defer("outline").filter(pk__in=names.values("place"))
    return sorted(found, key=lambda each: (-(each.population or 0), each.level, each.code))


def chosen(namesakes: Sequence[Place]) -> Place | None:
    """None if that would be a guess."""
    meant = choosing.by_name([spot(each) for each in namesakes])
    return next((each for each in namesakes if meant and each.pk == meant.id), None)


def named(project: Project, typed: str) -> Place:
    """By its code, its name, or its name and its area: "Dolores, Eastern Samar"."""
    typed = typed.replace("\0", "").strip()
    both = _WITH_CODE.fullmatch(typed)
    typed, code = (both[1].strip(), both[2]) if both else (typed, typed)
    by_code = places(project).filter(code__in=[code, code.upper()]).first()
    if by_code:
        return by_code
    found = called(project, [spelling.key(typed)])
    name, comma, area = typed.rpartition(",")
    if not found and comma:
        areas = [spot(each) for each in called(project, [spelling.key(area)])]
        found = called(project, [spelling.key(name)])
        found = [each for each in found if any(map(spot(each).lies_in, areas))]
    elif not found:
        found = called(project, naming.keys(typed))
    settled = project.place_corrections.filter(wording=None, key=spelling.key(typed))
    if meant := places(project).filter(code__in=settled.values("code")).first() or chosen(found):
        return meant
    if not found:
        raise Problem(f"The gazetteer ({required(project)}) has no place called “{typed}”.")
    listed = "; ".join(f"{each} ({each.code})" for each in found[:MOST_LISTED])
    raise Problem(
        f"{len(found)} places are called “{typed}”. Add its area, or give its code: {listed}."
    )


def starting(project: Project, typed: str) -> list[Place]:
    """The largest of the places with a name that starts so."""
    if not (start := spelling.key(typed.partition(",")[0])):
        return []
    names = PlaceName.objects.filter(project=project, key__startswith=start).values("place")
    largest = F("population").desc(nulls_last=True)
    found = Place.objects.defer("outline").filter(pk__in=names).order_by(largest, "level", "name")
    return list(found[:MOST_OFFERED])


def in_full(place: Place) -> str:
    """For people and for `named` alike, which falls back on the name in another gazetteer."""
    return f"{place} [{place.code}]"


def readable(project: Project, typed: str) -> str:
    place = places(project).filter(code=typed).first() if typed else None
    return in_full(place) if place else typed


def within(place: Place) -> QuerySet[Place]:
    """The place, and all that lie in it."""
    return Place.objects.filter(project=place.project_id, path__startswith=place.path)


def wordings(project: Project, typed: str) -> QuerySet:
    """The ids of the texts that name this place, or one in it.

    "?Dolores" finds those in which that name is ambiguous.
    """
    if typed.startswith("?"):
        return project.mentions.filter(key=spelling.key(typed), place=None).values("wording")
    inside = within(named(project, typed)).values_list("pk", flat=True)
    return Mention.objects.filter(place__in=bulk.among(inside)).values("wording")


def of_wordings(wording_ids: Collection[int]) -> dict[int, list[Mention]]:
    """Each text's mentions, with their places, in one query."""
    rows = Mention.objects.filter(wording__in=bulk.among(wording_ids)).order_by("pk")
    found = defaultdict(list)
    for each in rows.select_related("place").defer("place__outline"):
        found[each.wording_id].append(each)
    return found


def written_in(wording_ids: Collection[int]) -> set[str]:
    """The words of the place names in these texts, in lower case, without "north" or "city"."""
    names = Mention.objects.filter(wording__in=bulk.among(wording_ids)).values_list("written")
    words = {word.lower() for [name] in names.distinct() for word in name.split()}
    return {each for each in words if len(each) > 3} - cues.KINDS - cues.BEARINGS
