"""The table of learners. Their modules are imported on use, as most processes need none."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from annotation.models import Project
from learning import vectors
from learning.interface import Dataset, Model, Report
from learning.models import ModelVersion

DEFAULT = "fac-bert"


@dataclass(frozen=True)
class Lesson:
    """Everything that one training is given. It leaves its model in `folder`."""

    project: Project
    kind: str
    data: Dataset
    settings: dict[str, Any]
    start_from: Path | None
    teachers: Sequence[Path]
    folder: Path
    report: Report


@dataclass(frozen=True)
class Learner:
    title: str
    summary: str
    train: Callable[[Lesson], dict[str, Any]]  # returns the settings, with defaults filled in
    load: Callable[[ModelVersion, bool], Model]  # the flag allows a GPU, and so torch
    files: Callable[[Path], Iterable[Path]]  # those of its folder that an export carries
    rebuild: Callable[[Path, Path], object]  # from such files, made by a stranger, into a folder
    explains: bool = True


def _train_neural(lesson: Lesson) -> dict[str, Any]:
    settings = _neural().Settings(**lesson.settings)
    _neural().train(
        lesson.kind,
        lesson.data,
        settings,
        lesson.folder,
        lesson.report,
        lesson.start_from,
        lesson.teachers,
    )
    return asdict(settings)


def _train_quick(lesson: Lesson) -> dict[str, Any]:
    from learning import quick

    encoder, seed = lesson.settings["encoder"], lesson.settings["seed"]
    lesson.report("Fitting the quick model", 0)
    quick.fit(lesson.data, vectors.embedder(lesson.project, encoder), seed).save(lesson.folder)
    return {"encoder": encoder, "seed": seed}


def _load_quick(version: ModelVersion, gpu: bool) -> Model:
    from learning import quick

    return quick.load(version.path, vectors.embedder(version.project, version.settings["encoder"]))


def _neural() -> ModuleType:
    return import_module("learning.neural")


def _fine_tuned(title: str, summary: str) -> Learner:
    return Learner(
        title,
        summary,
        train=_train_neural,
        load=lambda version, gpu: _neural().load(version.path, gpu),
        files=lambda folder: _neural().portable_files(folder),
        rebuild=lambda source, folder: _neural().rebuild(source, folder),
    )


LEARNERS = {
    "fac-bert": _fine_tuned(
        "FAC-BERT", "The main model. Its attention map shows what each answer rests on."
    ),
    "quick": Learner(
        "Quick",
        "Ready in seconds, but it marks no words.",
        train=_train_quick,
        load=_load_quick,
        files=Path.iterdir,
        rebuild=partial(shutil.copytree, dirs_exist_ok=True),  # its files are only numbers
        explains=False,
    ),
    "bert2bert": _fine_tuned(
        "BERT2BERT", "Finds the rationale, then classifies from those words alone."
    ),
    "raclc": _fine_tuned("RACLC", "BERT2BERT that also learns which posts say the same thing."),
    "mlian": _fine_tuned(
        "MLIAN", "FAC-BERT that also learns from the answers to an extra question."
    ),
}
