"""Keeps the sketches of a project's vectors in the database, a shelf to each range of ids.

Workers write them and any web server reads them. The `Vector` rows are the truth: the `shelve`
job makes the shelves agree with them, whatever state they were in.
"""

from collections.abc import Collection
from threading import Lock
from uuid import UUID, uuid4

import numpy as np
from cachetools import TTLCache
from django.db import transaction
from django.db.models import Count, QuerySet, Sum

from annotation import bulk
from annotation.models import Project
from jobs.models import Job
from jobs.runner import Report
from learning import choices, vectors
from learning.models import Vector
from monitoring.models.search import Shelf
from monitoring.search.sketches import Sketches

SIZE = 16_384  # ids
NEWEST = 2500  # a search reads these wordings' vectors itself, if they are not on a shelf yet
WORTH_A_REBUILD = 256  # new vectors, beyond a tenth of those on the shelf
MOST_BYTES_KEPT = 128 << 20  # over two million texts

_kept: TTLCache[UUID, Sketches] = TTLCache(
    MOST_BYTES_KEPT, ttl=3600, getsizeof=lambda each: each.ids.nbytes + each.bits.nbytes
)
_keeping = Lock()


def run(job: Job, report: Report) -> None:
    """The `shelve` job."""
    if project := Project.objects.filter(pk=job.project_id).first():
        update(project, report)


def update(project: Project, report: Report) -> None:
    encoder = choices.encoder(project)
    project.shelves.exclude(encoder=encoder).delete()
    newest, oldest = newest_ids(project), project.wordings.order_by("pk").first()
    numbers = range(oldest.pk // SIZE, newest[0] // SIZE + 1) if newest and oldest else range(0)
    states = {row[0]: row[1:] for row in project.shelves.values_list("number", "count", "id_sum")}
    project.shelves.filter(number__in=states.keys() - numbers).delete()
    for done, number in enumerate(numbers):
        report("Indexing posts for search", done / len(numbers))
        wordings = project.wordings.filter(pk__gte=number * SIZE, pk__lt=(number + 1) * SIZE)
        count, id_sum = wordings.aggregate(Count("pk"), Sum("pk", default=0)).values()
        if (count, id_sum) == states.get(number, (0, 0)):
            continue
        rows = Vector.objects.filter(pk__in=wordings.values("pk"), encoder=encoder)
        shelf = project.shelves.filter(number=number).first()
        if _is_due(shelf, rows, count, newest[-1]):
            ids, matrix = vectors.read(rows)
            shelf = shelf or Shelf(project=project, number=number, encoder=encoder)
            _store(shelf, Sketches.of(ids, matrix) if len(ids) else None)


@transaction.atomic
def forget(wording_ids: Collection[int]) -> None:
    """Take wordings off their shelves, before they are deleted."""
    stored = Vector.objects.filter(pk__in=bulk.among(wording_ids))
    shelves = Shelf.objects.filter(
        project__in=stored.values("wording__project"),
        number__in={pk // SIZE for pk in wording_ids},
    )
    for shelf in shelves.select_for_update():
        _store(shelf, Sketches.unpack(bytes(shelf.packed)).without(np.array(list(wording_ids))))


def load(project: Project, encoder: str) -> list[Sketches]:
    """From memory, but for the shelves that have changed."""
    shelves = project.shelves.filter(encoder=encoder)
    listed = list(shelves.order_by("number").values_list("number", "revision"))
    found = []
    with _keeping:
        for number, revision in listed:
            if revision in _kept:
                found.append(_kept[revision])
            elif shelf := shelves.filter(number=number).first():
                found.append(_kept.setdefault(shelf.revision, Sketches.unpack(bytes(shelf.packed))))
    return found


def newest_ids(project: Project) -> list[int]:
    return list(project.wordings.order_by("-pk").values_list("pk", flat=True)[:NEWEST])


def _is_due(shelf: Shelf | None, rows: QuerySet[Vector], wordings: int, reach: int) -> bool:
    """A rebuild reads the whole shelf, so a few more vectors wait unless they would be missed."""
    shelved = set(Sketches.unpack(bytes(shelf.packed)).ids.tolist() if shelf else ())
    stored = set(rows.values_list("pk", flat=True))
    new = stored - shelved
    missed = len(stored) == wordings and min(new, default=reach) < reach
    return bool(shelved - stored) or missed or len(new) >= WORTH_A_REBUILD + len(shelved) // 10


def _store(shelf: Shelf, sketches: Sketches | None) -> None:
    if sketches and len(sketches.ids):
        shelf.count, shelf.id_sum = len(sketches.ids), int(sketches.ids.sum())
        shelf.packed, shelf.revision = sketches.pack(), uuid4()
        shelf.save()
    elif shelf.pk:
        shelf.delete()
