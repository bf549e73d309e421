"""Reads each distinct text for places once, in the order of arrival, and keeps what it finds."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery

from annotation import bulk, settling
from annotation.models import (
    Gazetteer,
    Mention,
    Place,
    PlaceCorrection,
    PlaceName,
    Post,
    Project,
    Wording,
)
from annotation.models.places import STEP
from annotation.places import lookup
from annotation.places.choosing import Spot
from annotation.places.matching import Match, Matcher, Name
from annotation.places.naming import Doubt
from jobs import service as jobs
from jobs.models import Job
from jobs.runner import Report, silent

BATCH = 4000
TURN = 8  # seconds, after which the job lets others have its queue
Basis = Mention.Basis


class Lexicon(NamedTuple):
    matcher: Matcher
    ids: dict[str, int]  # of the places, by code
    settled: dict[str, int | None]  # by name; None: it is not a place


def run(job: Job, report: Report) -> None:
    """The `locate` job."""
    read_a_while(Project.objects.get(pk=job.project_id), report)


def request(project: Project) -> Job:
    job = jobs.latest("locate", project.pk)
    return job if job and job.active else jobs.request("locate", project.pk)


def read_a_while(project: Project, report: Report) -> None:
    if not catch_up(project, report, TURN):
        jobs.request("locate", project.pk)


def catch_up(project: Project, report: Report = silent, seconds: float = math.inf) -> bool:
    """Read the texts that have not been read. False if the time ran out first."""
    started, done = time.monotonic(), 0
    while gazetteer := lookup.gazetteer(project):
        if not (texts := first_texts(unread(gazetteer).order_by("pk"))):
            break
        if time.monotonic() - started > seconds:
            return False
        report("Finding places", done / max(project.tally.wordings, 1))
        lexicon = _lexicon(project.pk, gazetteer.stamp)
        found = {pk: lexicon.matcher.find(text) for pk, text in texts}
        with transaction.atomic():
            settling.lock(project)  # no text is deleted, and no name corrected, meanwhile
            unmoved = Gazetteer.objects.filter(
                pk=project.pk, stamp=gazetteer.stamp, last_wording=gazetteer.last_wording
            )
            if unmoved.update(last_wording=max(found)):
                _replace(project, lexicon, found)
        done += len(texts)
    return True


def unread(gazetteer: Gazetteer) -> QuerySet[Wording]:
    # With the project as a sum, the database walks the ids and not all of the project's index.
    later = Wording.objects.filter(pk__gt=gazetteer.last_wording)
    return later.alias(owner=F("project") + 0).filter(owner=gazetteer.pk)


def read_again(project: Project, wording_id: int) -> None:
    """The caller holds the project's lock."""
    lexicon = _lexicon(project.pk, lookup.required(project).stamp)
    texts = first_texts(Wording.objects.filter(pk=wording_id))
    _replace(project, lexicon, {pk: lexicon.matcher.find(text) for pk, text in texts})


def first_texts(wordings: QuerySet[Wording]) -> list[tuple[int, str]]:
    """A post's own text and not its tokens, as capitals are evidence."""
    first = Post.objects.filter(wording=OuterRef("pk")).order_by("pk").values("text")[:1]
    return [(pk, text or "") for pk, text in wordings.values_list("pk", Subquery(first))[:BATCH]]


def _replace(project: Project, lexicon: Lexicon, found: Mapping[int, Sequence[Match]]) -> None:
    ids = bulk.among(found)
    corrected = defaultdict(list)
    for each in PlaceCorrection.objects.filter(wording__in=ids).order_by("pk"):
        corrected[each.wording_id].append(each)
    Mention.objects.filter(wording__in=ids).delete()
    rows = [
        (project.pk, pk, *mention)
        for pk in Wording.objects.filter(pk__in=ids).values_list("pk", flat=True)
        for mention in _decided(lexicon, found[pk], corrected.get(pk, ()))
    ]
    bulk.insert(Mention, ("project_id", "wording_id", "key", "written", "place_id", "basis"), rows)


def _decided(
    lexicon: Lexicon, matches: Sequence[Match], corrections: Sequence[PlaceCorrection]
) -> Iterator[tuple[str, str, int | None, str]]:
    """A correction of this text comes first, then its own context, then a settled name."""
    own = {each.key: each for each in corrections if not each.code or each.code in lexicon.ids}
    for key, written, spot, by_context in matches:
        if key in own:
            continue
        if spot and by_context:
            yield key, written, spot.id, Basis.CONTEXT.value
        elif key not in lexicon.settled:
            yield (
                key,
                written,
                spot.id if spot else None,
                str(Basis.NAME if spot else Basis.AMBIGUOUS),
            )
        elif place_id := lexicon.settled[key]:
            yield key, written, place_id, Basis.SETTLED.value
    for each in own.values():
        if each.code:
            yield each.key, each.written, lexicon.ids[each.code], Basis.CORRECTED.value


@lru_cache(maxsize=2)
def _lexicon(project_id: int, stamp: str) -> Lexicon:
    places = Place.objects.filter(project=project_id)
    spots = {
        pk: Spot(pk, tuple(path.split(STEP)[:-1]), level, population)
        for pk, path, level, population in places.values_list("pk", "path", "level", "population")
    }
    ids = {each.codes[-1]: pk for pk, each in spots.items()}
    names: dict[str, Name] = {}
    rows = PlaceName.objects.filter(project=project_id).values_list("key", "place", "doubt")
    for key, pk, doubt in rows.order_by("key", "place"):
        if pk in spots:  # or the gazetteer has just been replaced, and this one won't be used
            known = names.get(key, Name((), doubt))
            names[key] = Name((*known.spots, spots[pk]), min(known.doubt, doubt))
    settled: dict[str, int | None] = {}
    for each in PlaceCorrection.objects.filter(project=project_id, wording=None):
        if not each.code:
            settled[each.key] = None
        elif pk := ids.get(each.code, 0):
            settled[each.key] = pk
            names.setdefault(each.key, Name((spots[pk]._replace(population=None),), Doubt.NONE))
    return Lexicon(Matcher(names), ids, settled)
