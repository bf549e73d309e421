"""The table of learners. Their modules are imported on use, as most processes need none."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotation.models import Project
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
    folder: Path
    report: Report


@dataclass(frozen=True)
class Learner:
    title: str
    summary: str
    train: Callable[[Lesson], dict[str, Any]]  # returns the settings, with defaults filled in
    load: Callable[[ModelVersion], Model]
    explains: bool = True
