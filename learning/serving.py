"""A stored version, loaded and kept warm, answering in the project's classes as they are today."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Condition

import numpy as np
from cachetools import LRUCache, cached

from annotation.models import PostClass, Project
from annotation.words import Tokens
from jobs.problem import Problem
from learning.interface import Model, Reading
from learning.learners import LEARNERS
from learning.models import ModelVersion


@dataclass
class Served:
    """A `Model` whose class indices are those of `classes`, the project's active classes.

    Since its training, classes may have been added (they score 0), merged (their scores add up)
    or retired (the next best class answers).
    """

    version: ModelVersion
    classes: list[PostClass]
    columns: list[int | None]  # where each of the model's outputs goes
    gpu: bool = False  # for bulk work outside the web process, as it imports torch

    @classmethod
    def of(cls, version: ModelVersion, gpu: bool = False) -> "Served":
        every = list(version.project.classes.all())
        active = [each for each in every if not each.retired]
        position = {each.pk: index for index, each in enumerate(active)}
        today = {each.pk: each.merged_into_id or each.pk for each in every}
        columns = [position.get(today.get(pk, 0)) for pk in version.class_ids]
        if all(column is None for column in columns):
            raise Problem(f"{version} knows none of the classes in use. Retrain.")
        return cls(version, active, columns, gpu)

    def require_files(self) -> None:
        if not self.version.folder:
            raise Problem(f"The files of {self.version} have been deleted. Use another version.")

    @cached_property
    def model(self) -> Model:
        self.require_files()
        return _warm(self.version, self.gpu)

    @cached_property
    def basis(self) -> int:
        """Equal for two `Served` exactly when their stored predictions would be."""
        targets = [None if column is None else self.classes[column].pk for column in self.columns]
        return zlib.crc32(repr((self.version.pk, targets)).encode())

    @property
    def explains(self) -> bool:
        """Whether it gives rationales and attention."""
        return LEARNERS[self.version.kind].explains

    @property
    def suggests_rationales(self) -> bool:
        return getattr(self.model, "suggests_rationales", False)

    def read(self, texts: Sequence[Tokens]) -> list[Reading]:
        distinct = list(dict.fromkeys(texts))
        readings = self.model.read(distinct) if distinct else []
        if self.columns != list(range(len(self.classes))):
            readings = [self._in_todays_classes(each) for each in readings]
        by_text = dict(zip(distinct, readings, strict=True))
        return [by_text[text] for text in texts]

    def _in_todays_classes(self, reading: Reading) -> Reading:
        multi_label = self.version.project.multi_label
        scores = np.zeros(len(self.classes), dtype=np.float32)
        for column, score in zip(self.columns, reading.scores, strict=True):
            if column is not None:
                scores[column] = (
                    max(scores[column], score) if multi_label else scores[column] + score
                )
        kept = [column for index in reading.classes if (column := self.columns[index]) is not None]
        classes = tuple(dict.fromkeys(kept)) if multi_label and kept else (int(scores.argmax()),)
        return replace(reading, scores=scores, classes=classes)


def if_usable(version: ModelVersion, gpu: bool = False) -> Served | None:
    """None once all of its classes have been retired."""
    try:
        return Served.of(version, gpu)
    except Problem:
        return None


def answering(project: Project, gpu: bool = False) -> Served | None:
    """The live model, for work that goes on without one."""
    version = live_version(project)
    return if_usable(version, gpu) if version else None


def live_version(project: Project) -> ModelVersion | None:
    return project.versions.filter(live=True).first()


def numbered_or_live(project: Project, number: int | None) -> Served:
    return live(project) if number is None else Served.of(numbered(project, number))


def numbered(project: Project, number: int) -> ModelVersion:
    if version := project.versions.filter(number=number).first():
        return version
    kept = ", ".join(str(each) for each in project.versions.exclude(folder="")) or "none yet"
    raise Problem(f"{project} has no version {number}. Its versions are: {kept}.")


def live(project: Project) -> Served:
    if version := live_version(project):
        return Served.of(version)
    raise Problem(f"{project} has no model yet. Label some posts, then train one.")


@cached(LRUCache(maxsize=3), lambda version, gpu: (version.folder, gpu), condition=Condition())
def _warm(version: ModelVersion, gpu: bool) -> Model:
    return LEARNERS[version.kind].load(version, gpu)
