"""A large project, built cheaply: the import is real, and vectors and predictions are made up."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import orjson
from django.db import transaction

from annotation import bulk, projects
from annotation.models import Project
from benchmarks import datasets
from jobs.runner import silent
from learning import encoders, serving, training, vectors
from learning.interface import unit
from learning.models import Prediction, Vector, pack

REAL_VECTORS, BATCH = 1000, 20_000
ACTIONABLE = ["affected_people_and_evacuations", "infrastructure_and_utilities_damage"]
_PREDICTION = [
    *("project_id", "version_id", "basis", "wording_id", "classes", "confidence", "scores"),
    *("priority", "rationale", "packed_attention"),
]


def set_up(project: Project) -> None:
    projects.change(project, encoder=encoders.DEFAULT, retrain_every=0, overlap_share=0.1)
    project.classes.filter(name__in=ACTIONABLE).update(actionable=True)


def add_vectors(project: Project, data: Path, mixed_from: int = REAL_VECTORS) -> None:
    """Each mixes those of two real posts with noise, as encoding them all takes an hour."""
    embed = encoders.embedder(encoders.DEFAULT, vectors.encoders_folder())
    real = embed(datasets.pool(data)[: min(mixed_from, project.tally.wordings)])
    centre, random = real.mean(axis=0), np.random.default_rng(0)
    for batch in _batches(project):
        one, other = (random.choice(real, len(batch)) - centre for _ in range(2))
        noise = one.std() * random.standard_normal(one.shape, np.float32)
        mixed = unit(centre + 0.8 * one + 0.5 * other + 0.33 * noise)
        rows = [(pk, encoders.DEFAULT, pack(row)) for pk, row in zip(batch, mixed, strict=True)]
        with transaction.atomic():
            bulk.insert(Vector, ["wording_id", "encoder", "packed"], rows)


def add_model(project: Project) -> None:
    """A real FAC-BERT of one layer, and random predictions in its name. Classes are uneven."""
    training.run_here(project, training.Options(layers=1, epochs=1), silent)
    served, random = serving.live(project), np.random.default_rng(0)
    ids = [str(each.pk) for each in served.classes]
    attention = pack(random.random(1000))
    for batch in _batches(project):
        scores = random.dirichlet(np.linspace(0.05, 0.6, len(ids)), len(batch)).round(6)
        urgency = random.beta(2, 3.5, len(batch)).tolist()  # one in twenty is an alert
        rows = [
            (
                *(project.pk, served.version.pk, served.basis, pk),
                *(f",{ids[own.index(max(own))]},", max(own)),
                *(orjson.dumps(dict(zip(ids, own, strict=True))).decode(), priority),
                *(",0,1,2," if length > 2 else ",", attention[: 2 * length]),
            )
            for (pk, length), own, priority in zip(
                batch.items(), scores.tolist(), urgency, strict=True
            )
        ]
        with transaction.atomic():
            bulk.insert(Prediction, _PREDICTION, rows)


def _batches(project: Project) -> Iterator[dict[int, int]]:
    """The number of tokens in each wording, by id."""
    rows, last = project.wordings.order_by("pk").values_list("pk", "joined_tokens"), 0
    while batch := {pk: len(text.split()) for pk, text in rows.filter(pk__gt=last)[:BATCH]}:
        yield batch
        last = max(batch)
