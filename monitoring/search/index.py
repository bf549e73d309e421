"""A project's vectors as one search sees them: roughly all at once, and exactly a few."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from threading import Lock

import numpy as np

from annotation import bulk, words
from annotation.models import Project
from jobs import runner
from jobs import service as jobs
from learning import choices, encoders, vectors
from learning.interface import Floats, unit
from learning.models import Vector
from monitoring.search import shelves
from monitoring.search.sketches import Direction, Ids, Sketches

FEW = 10  # the mean of so few texts says too little about a project to be taken off in full
_loading = Lock()


class Index:
    """Its vectors are centred: what all of a project's posts share says nothing about any."""

    def __init__(self, project: Project) -> None:
        self.project, self.encoder = project, choices.encoder(project)
        self.groups = shelves.load(project, self.encoder)
        loose = np.array(shelves.newest_ids(project), np.int64)
        for each in self.groups:
            if len(loose) and each.ids.max() >= loose.min():
                loose = loose[~np.isin(loose, each.ids)]
        ids, matrix = self._read(loose.tolist())
        if len(ids):
            self.groups.append(Sketches.of(ids, matrix))
        self.size = sum(len(each.ids) for each in self.groups)

    @property
    def has_encoder(self) -> bool:
        """Whether a text can be read without torch, which a web server never imports."""
        return encoders.is_exported(self.encoder, vectors.encoders_folder())

    def embed(self, texts: Sequence[str]) -> Floats:
        return unit(_embedded(self.encoder, tuple(texts)) - self._centre)

    def vectors(self, wording_ids: Sequence[int]) -> tuple[Ids, Floats]:
        """Of those that have one."""
        ids, matrix = self._read(wording_ids)
        return ids, unit(matrix - self._centre) if len(ids) else matrix

    def estimates(self, towards: Floats) -> tuple[Ids, Floats]:
        """Every text's cosine with a unit vector, roughly."""
        direction = Direction.of(towards)
        products = np.concatenate([each.products(direction) for each in self.groups])
        products -= float(self._centre @ towards)
        products /= np.sqrt(1 - float(self._centre @ self._centre))  # a centred vector's length
        return np.concatenate([each.ids for each in self.groups]), products

    def ask_for_the_rest(self) -> None:
        if self.size < self.project.tally.wordings:
            jobs.request("score", self.project.pk)
            jobs.request("shelve", self.project.pk)

    @cached_property
    def _centre(self) -> Floats:
        return np.sum([len(each.ids) * each.mean for each in self.groups], 0) / (self.size + FEW)

    def _read(self, wording_ids: Sequence[int]) -> tuple[Ids, Floats]:
        rows = Vector.objects.filter(pk__in=bulk.among(wording_ids), encoder=self.encoder)
        return vectors.read(rows)


def complete(project: Project, report: runner.Report) -> None:
    """For a command: make in this process whatever a search would have to do without."""
    if project.tally.wordings:
        choices.fetch_encoder(project)
        encoders.embedder(choices.encoder(project), vectors.encoders_folder())
    if Index(project).size < project.tally.wordings:
        vectors.ensure(project, report)
        runner.run_here("shelve", project.pk, report)


@lru_cache(maxsize=128)
def _embedded(encoder: str, texts: tuple[str, ...]) -> Floats:
    with _loading:  # or each of the first few searches would load an encoder of its own
        embed = encoders.embedder(encoder, vectors.encoders_folder())
    return embed([words.tokens(text) for text in texts])
