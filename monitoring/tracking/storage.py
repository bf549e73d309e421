"""A project's tracker in the database, where any number of processes may change it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar
from uuid import UUID, uuid4

import orjson
from cachetools import LRUCache
from django.db import transaction

from annotation import settling
from annotation.models import Project
from jobs import service as jobs
from learning import encoders, vectors
from monitoring.models.tracking import Tracking, TrackingMemory
from monitoring.tracking import leading
from monitoring.tracking.memory import Memory
from monitoring.tracking.seen import Seen
from monitoring.tracking.tracker import Tracker

Result = TypeVar("Result")
# A memory never changes, so threads can share it, and a rollback leaves it true.
_memories: LRUCache[UUID, Memory] = LRUCache(maxsize=8)
_remembering = threading.Lock()


def create(project: Project, tracker: Tracker, encoder: str) -> Tracking:
    """In place of the project's tracker, if it has one."""
    with transaction.atomic():
        settling.lock(project)
        Tracking.objects.filter(pk=project.pk).delete()
        row = Tracking.objects.create(
            project=project, encoder=encoder, seeds=len(tracker.memory.seeds), step=b"[]"
        )
        _save(row, tracker, None)
    return row


@contextmanager
def changing(
    project: Project, change: Callable[[Tracking, Tracker], Result]
) -> Iterator[Result | None]:
    """Change the tracker, save it, and run the block in the same transaction.

    `change` is slow, so it runs before the transaction. If another process got in between, it
    runs again inside, where it finds its vectors already made. With no tracker, this gives None.
    """

    def attempt() -> tuple[Tracking, Tracker, Memory, Result] | None:
        if loaded := _load(project):
            row, tracker = loaded
            return row, tracker, tracker.memory, change(row, tracker)
        return None

    done = attempt()
    with transaction.atomic():
        settling.lock(project)
        current = Tracking.objects.filter(pk=project.pk).values_list("revision", flat=True).first()
        if current != (done[0].revision if done else None):
            done = attempt()
        if done:
            _save(*done[:3])
        yield done[3] if done else None


def _load(project: Project) -> tuple[Tracking, Tracker] | None:
    while row := Tracking.objects.filter(pk=project.pk).first():
        if memory := _memory(row.memory_revision):
            step = [Seen.from_json(each) for each in orjson.loads(row.step)]
            # Preparing an encoder takes torch and minutes, so only a job does it.
            if row.encoding and not encoders.is_exported(row.encoder, vectors.encoders_folder()):
                row.encoding = False
                jobs.request("track", project.pk)
            embed = vectors.embedder(project, row.encoder) if row.encoding else None
            return row, Tracker(memory, embed, step)
    return None


def _memory(revision: UUID) -> Memory | None:
    """None if another process has replaced it this instant."""
    with _remembering:
        memory = _memories.get(revision)
    if memory is None and (
        stored := TrackingMemory.objects.filter(tracking__memory_revision=revision).first()
    ):
        memory = Memory.from_json(orjson.loads(stored.data))
        _remember(revision, memory)
    return memory


def _save(row: Tracking, tracker: Tracker, loaded: Memory | None) -> None:
    if tracker.memory is not loaded:
        row.memory_revision = uuid4()
        row.terms = [term._asdict() for term in leading.shown(tracker.memory)]
        TrackingMemory(tracking=row, data=orjson.dumps(tracker.memory.as_json())).save()
        _remember(row.memory_revision, tracker.memory)
    row.revision, row.step = uuid4(), orjson.dumps([post.as_json() for post in tracker.step])
    row.save()


def _remember(revision: UUID, memory: Memory) -> None:
    with _remembering:
        _memories[revision] = memory
