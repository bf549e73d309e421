"""Deals out a project's unread wordings in batches, to any number of workers.

A sweep has *legs*: stretches of an index that it has yet to look through. A batch is cut from the
first leg, so that it costs the same in a project of any size. Each worker is a *lane*, which holds
its batch until it comes for the next. All of this is one row, changed by compare-and-swap.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.forms.models import model_to_dict

from annotation import bulk
from annotation.models import Label, Project, Wording
from jobs import service as jobs
from jobs.models import Job
from learning import choices, predictions, serving
from learning.models import Sweep
from learning.serving import Served

BATCH = 512
WINDOW = 2048  # the rows that are looked through for one batch
PREDICTIONS, VECTORS = "predictions", "vectors"
# The kinds of leg in order, each with what it makes. A sample is in the digests' random order, so
# that the vectors made by any moment are a fair choice for the queue.
KINDS = {"labelled": PREDICTIONS, "newest": PREDICTIONS, "sample": VECTORS, "rest": VECTORS}


class Leg(NamedTuple):
    kind: str
    low: int  # ids, or digests for a sample, with both ends included
    high: int


@dataclass(frozen=True)
class Goal:
    """What every wording should have, as of now."""

    project: Project
    served: Served | None
    encoder: str

    @classmethod
    def of(cls, project_id: int) -> "Goal":
        project = Project.objects.select_related("tally").get(pk=project_id)
        return cls(project, serving.answering(project, gpu=True), choices.encoder(project))

    def lacking(self, work: str, ids: Iterable[int]) -> QuerySet[Wording]:
        # By id alone: given the project too, SQLite walks the project's whole index.
        wordings = Wording.objects.filter(pk__in=bulk.among(ids))
        if work == VECTORS:
            return wordings.exclude(vector__encoder=self.encoder)
        return predictions.stale(self.served, wordings) if self.served else wordings.none()


class Batch(NamedTuple):
    goal: Goal
    work: str
    ids: list[int]  # none, if all that was looked through had been done


def take(project_id: int, lane: str) -> Batch | None:
    """This lane's next batch, in place of its last. None once other lanes hold all that is left."""
    while True:
        sweep, _ = Sweep.objects.get_or_create(project_id=project_id)
        goal = Goal.of(project_id)  # after the row, so that no lane puts an older goal back
        _extend(sweep, goal)
        batch = _left_over(sweep, goal, lane) or _queued(sweep, goal) or _cut(sweep, goal)
        if batch and batch.ids:
            sweep.held[lane] = (batch.work, batch.ids)
            sweep.unannounced |= batch.work == PREDICTIONS
        if _swap(sweep):
            return batch


def _extend(sweep: Sweep, goal: Goal) -> None:
    """Add legs for the new wordings, and begin again for a new model or encoder.

    A project's wordings are stored under its lock, so none turns up later with a lower id.
    """
    newest = goal.project.wordings.order_by("-pk").values_list("pk", flat=True).first() or 0
    basis, count = goal.served.basis if goal.served else None, goal.project.tally.wordings
    changed = {PREDICTIONS: basis != sweep.basis, VECTORS: goal.encoder != sweep.encoder}
    legs = [leg for leg in map(Leg._make, sweep.legs) if not changed[KINDS[leg.kind]]]
    for kind in ("labelled", "newest", "rest") if goal.served else ("rest",):
        if (low := 1 if changed[KINDS[kind]] else sweep.last_id + 1) <= newest:
            legs.append(Leg(kind, low, newest))
    # A sample looks through the whole project, so it is drawn again only when that has doubled.
    if changed[VECTORS] or count > 2 * sweep.sampled:
        legs = [leg for leg in legs if leg.kind != "sample"] + [Leg("sample", -(2**63), 2**63 - 1)]
        sweep.sampled = count
    sweep.legs = sorted(legs, key=lambda leg: (list(KINDS).index(leg.kind), -leg.high))
    sweep.basis, sweep.encoder, sweep.last_id = basis, goal.encoder, max(newest, sweep.last_id)


def _left_over(sweep: Sweep, goal: Goal, lane: str) -> Batch | None:
    """What was held but not done, as its worker died or the goal has moved. Legs have passed it."""
    running = Job.objects.filter(kind="score", project_id=sweep.pk, state=Job.State.RUNNING)
    stopped = sweep.held.keys() - set(running.values_list("key", flat=True)) - {lane}
    for key in [lane, *sorted(stopped)]:
        if key in sweep.held:
            work, ids = sweep.held.pop(key)
            if free := _free(sweep, goal, work, ids):
                return Batch(goal, work, free)
    return None


def _queued(sweep: Sweep, goal: Goal) -> Batch | None:
    shown_next = goal.project.queue.order_by("rank").values_list("wording", flat=True)[:WINDOW]
    free = _free(sweep, goal, PREDICTIONS, list(dict.fromkeys(shown_next)))
    return Batch(goal, PREDICTIONS, free) if free else None


def _cut(sweep: Sweep, goal: Goal) -> Batch | None:
    if not sweep.legs:
        return None
    leg = sweep.legs.pop(0)
    rows = list(_rows(leg, goal.project)[:WINDOW])
    places = {pk: place for place, pk, project_id in rows if project_id == sweep.pk}
    free = _free(sweep, goal, KINDS[leg.kind], list(places))
    if len(free) == BATCH or len(rows) == WINDOW:
        last = places[free[-1]] if len(free) == BATCH else rows[-1][0]
        rest = leg._replace(low=last + 1) if leg.kind == "sample" else leg._replace(high=last - 1)
        sweep.legs.insert(0, rest)
    return Batch(goal, KINDS[leg.kind], free)


def _rows(leg: Leg, project: Project) -> QuerySet:
    """Each wording's place in the leg, its id and its project, in the order of an index."""
    if leg.kind == "sample":
        sample = project.wordings.filter(digest__range=(leg.low, leg.high)).order_by("digest")
        return sample.values_list("digest", "pk", "project")
    # No index has one project's labels by id, so those of other projects are stepped over.
    table = Label.objects if leg.kind == "labelled" else project.wordings
    stretch = table.filter(pk__gte=leg.low, pk__lte=leg.high)
    return stretch.order_by("-pk").values_list("pk", "pk", "project")


def _free(sweep: Sweep, goal: Goal, work: str, ids: list[int]) -> list[int]:
    """The first of these that need this work, and that no lane holds for it."""
    held = {pk for for_work, own in sweep.held.values() if for_work == work for pk in own}
    free = set(goal.lacking(work, ids).values_list("pk", flat=True)) - held
    return [pk for pk in ids if pk in free][:BATCH]


@transaction.atomic
def _swap(sweep: Sweep) -> bool:
    """Store the row, unless another lane has changed it since it was read."""
    ahead = {KINDS[leg.kind] for leg in sweep.legs} | {work for work, _ in sweep.held.values()}
    scored = sweep.unannounced and PREDICTIONS not in ahead
    sweep.unannounced &= not scored
    values = model_to_dict(sweep, exclude=["project"]) | {"step": sweep.step + 1}
    if not Sweep.objects.filter(pk=sweep.pk, step=sweep.step).update(**values):
        return False
    if scored:
        jobs.announce("posts scored", sweep.pk)
    return True
