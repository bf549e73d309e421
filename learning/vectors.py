"""Frozen-encoder vectors, computed once for each distinct text."""

import threading
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from cachetools import LRUCache
from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from numpy.typing import NDArray

from annotation import draws
from annotation.models import Project, Wording
from annotation.words import Tokens
from jobs import service as jobs
from jobs.batches import in_batches
from jobs.english import counted
from jobs.runner import Report
from learning import choices, encoders
from learning.interface import Embed, Floats
from learning.models import Vector, pack, unpack

BATCH = 2000
_remembered: LRUCache[tuple[int, str, Tokens], bytes] = LRUCache(maxsize=50_000)
_remembering = threading.Lock()


def encoders_folder() -> Path:
    return settings.HOME / "encoders"


def embedder(project: Project, encoder: str = "") -> Embed:
    """Looks in memory, then in the database, and stores what it had to compute."""
    return partial(_embed, project, encoder or choices.encoder(project))


def missing(project: Project) -> QuerySet[Wording]:
    stored = Vector.objects.filter(pk=OuterRef("pk"), encoder=choices.encoder(project))
    return project.wordings.filter(~Exists(stored))


def ensure(project: Project, report: Report) -> None:
    """Store the vectors that are missing."""
    pending = list(missing(project).values_list("pk", flat=True))
    stage = f"Reading {counted(len(pending), 'post')} with the encoder"
    for ids in in_batches(pending, BATCH, partial(report, stage)):
        batch = Wording.objects.filter(pk__in=ids)
        compute(project, choices.encoder(project), {each.tokens: each.pk for each in batch})


def read(rows: QuerySet[Vector]) -> tuple[NDArray[np.int64], Floats]:
    """The wordings' ids, and a row for each."""
    found = dict(rows.values_list("pk", "packed"))
    matrix = unpack(b"".join(found.values())).reshape(len(found), -1 if found else 0)
    return np.fromiter(found, np.int64), matrix


def compute(project: Project, encoder: str, texts: Mapping[Tokens, int | None]) -> list[bytes]:
    """Packed vectors for these texts. Those given with a wording's id are stored."""
    packed = [pack(row) for row in _encoder(encoder)(list(texts))]
    if encoder == choices.encoder(project):
        Vector.objects.bulk_create(
            [
                Vector(wording_id=pk, encoder=encoder, packed=vector)
                for pk, vector in zip(texts.values(), packed, strict=True)
                if pk is not None
            ],
            update_conflicts=True,
            unique_fields=["wording"],
            update_fields=["encoder", "packed"],
        )
        if any(texts.values()):
            jobs.announce("vectors made", project.pk)
    return packed


def _encoder(name: str) -> Embed:
    return encoders.embedder(name, encoders_folder())


def _embed(project: Project, encoder: str, texts: Sequence[Tokens]) -> Floats:
    if not texts:
        return _encoder(encoder)([])
    with _remembering:
        found = {text: _remembered.get((project.pk, encoder, text), b"") for text in texts}
    unknown = [text for text, packed in found.items() if not packed]
    for some in in_batches(unknown, BATCH):
        fetched = _fetch(project, encoder, some)
        found |= fetched
        with _remembering:
            _remembered.update({(project.pk, encoder, text): v for text, v in fetched.items()})
    return unpack(b"".join(found[text] for text in texts)).reshape(len(texts), -1)


def _fetch(project: Project, encoder: str, texts: Sequence[Tokens]) -> dict[Tokens, bytes]:
    by_digest = {draws.digest(" ".join(text)): text for text in texts}
    wanted: dict[Tokens, int | None] = dict.fromkeys(texts)
    found = {}
    rows = project.wordings.filter(digest__in=by_digest)
    for digest, pk, made_by, packed in rows.values_list(
        "digest", "pk", "vector__encoder", "vector__packed"
    ):
        wanted[by_digest[digest]] = pk
        if made_by == encoder:
            found[by_digest[digest]] = bytes(packed)
            del wanted[by_digest[digest]]
    if wanted:
        found |= zip(wanted, compute(project, encoder, wanted), strict=True)
    return found
