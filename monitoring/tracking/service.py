"""Starting, running and teaching a project's tracker."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import F

from annotation import bulk, ingest, settling
from annotation.models import Project
from annotation.records import Record
from jobs import service as jobs
from jobs.models import Job
from jobs.problem import Problem
from jobs.runner import Report
from learning import choices, vectors
from monitoring.models.tracking import Tracking
from monitoring.tracking import rejected, storage
from monitoring.tracking.tracker import Tracker

GONE = "That post is no longer among the rejected ones: it was rescued, deleted or let go."


@dataclass
class _Sifted:
    kept: list[Record] = field(default_factory=list)
    rejected: list[tuple[Any, ...]] = field(default_factory=list)
    judged_again: list[int] = field(default_factory=list)  # their rows among the rejected


def current(project: Project) -> Tracking | None:
    return Tracking.objects.filter(pk=project.pk).defer("step").first()


def start(project: Project, seeds: Sequence[str], use_encoder: bool = True) -> Tracking:
    """Track afresh from these texts: by the graphs at once, and by the encoder once it is ready."""
    encoder = choices.encoder(project) if use_encoder else ""
    tracking = storage.create(project, Tracker.seeded(seeds), encoder)
    if use_encoder:
        jobs.request("track", project.pk)
    return tracking


@transaction.atomic
def stop(project: Project) -> None:
    """From now on every post is kept. The rejected ones can still be rescued."""
    settling.lock(project)
    Tracking.objects.filter(pk=project.pk).delete()


def run(job: Job, report: Report) -> None:
    prepare(Project.objects.get(pk=job.project_id), report)


def prepare(project: Project, report: Report) -> None:
    """Bring the encoder in, which may mean downloading it."""

    def encode(tracking: Tracking, tracker: Tracker) -> None:
        if tracking.encoder and not tracking.encoding:
            embed = vectors.embedder(project, tracking.encoder)
            embed([])  # exports it, also when every vector is already made
            tracker.memory, tracking.encoding = tracker.memory.with_vectors(embed), True

    report("Preparing the encoder", 0)
    with storage.changing(project, encode):
        pass


@contextmanager
def sifting(
    project: Project, records: Sequence[Record], again: bool = False
) -> Iterator[list[Record]]:
    """The records to keep, inside a transaction that also holds what the tracker learned.

    Call it outside any transaction: the slow work is done before this one begins. A post that
    has come before keeps its verdict and teaches nothing, unless it is to be judged `again`.
    """

    def sift(tracking: Tracking, tracker: Tracker) -> _Sifted:
        keys = [rejected.key(record) for record in records]
        ids = {record.id for record in records}
        turned_away = rejected.keys(project, ids)
        posts = project.posts.filter(external_id__in=bulk.among(ids))
        stored = set(posts.values_list("external_id", "wording__digest"))
        new = {
            key: record
            for key, record in zip(keys, records, strict=True)
            if again or not (key in stored or key in turned_away)
        }
        scores = tracker.scores([record.text for record in new.values()])
        misses = {key: score for key, score in zip(new, scores, strict=True) if score <= 0}
        tracking.kept += len(new) - len(misses)
        tracking.rejected += len(misses)
        wanted = new.keys() - misses.keys() | stored - new.keys()
        return _Sifted(
            [record for key, record in zip(keys, records, strict=True) if key in wanted],
            [rejected.row(project, k, new[k], s) for k, s in misses.items() if k not in stored],
            [pk for key, pk in turned_away.items() if key in new],
        )

    with storage.changing(project, sift) as sifted:
        if sifted:
            rejected.remove(sifted.judged_again)
            rejected.add(project, sifted.rejected)
        yield sifted.kept if sifted else list(records)


def rescue(project: Project, pk: int) -> list[Record]:
    """Store a rejected post with its reposts, and teach the tracker that it is about the event."""
    post = project.rejected_posts.filter(pk=pk).first()
    if post is None:
        raise Problem(GONE)
    with storage.changing(project, lambda _, tracker: tracker.teach(post.fields["text"])):
        rows = list(rejected.with_reposts(post))
        if post not in rows:
            raise Problem(GONE)
        records = [rejected.record(each) for each in rows]
        rejected.remove([each.pk for each in rows])
        Tracking.objects.filter(pk=project.pk).update(rescued=F("rescued") + len(rows))
        ingest.store(project, records)
        jobs.announce("posts arrived", project.pk)
    return records
