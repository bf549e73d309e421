"""The fine-tuned learners: FAC-BERT, BERT2BERT and RACLC (Nguyen, 2024), MLIAN (Vitiugin, 2023).

A model is a self-contained folder. Importing this package and loading a model need no torch.
"""

from collections.abc import Sequence
from pathlib import Path

from learning.interface import Dataset, Report
from learning.neural.card import Card, portable_files
from learning.neural.model import NeuralModel, load
from learning.neural.settings import KINDS, SCHEDULES, Settings

__all__ = [
    "KINDS",
    "SCHEDULES",
    "Card",
    "NeuralModel",
    "Settings",
    "load",
    "portable_files",
    "rebuild",
    "train",
]


def train(
    kind: str,
    data: Dataset,
    settings: Settings,
    folder: Path,
    report: Report,
    start_from: Path | None = None,
    teachers: Sequence[Path] = (),
) -> None:
    """Train a model into `folder`, which `load` refuses until it is complete.

    `start_from` is an earlier model, perhaps of another event. Its encoder takes the place of
    the one in `settings`, and `data.train` may then be empty. `teachers` are other models
    whose answers and hidden states it learns to imitate.
    """
    from learning.neural import training

    training.train(kind, data, settings, folder, report, start_from, teachers)


def rebuild(source: Path, folder: Path) -> Card:
    """Check the `portable_files` of a model that a stranger made, and make a model of them."""
    from learning.neural import importing

    return importing.rebuild(source, folder)
