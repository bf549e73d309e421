"""What every learner takes and gives. Nothing here knows of Django or torch.

A class is its index in `Dataset.classes`, and a rationale is a sorted tuple of token indices.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from annotation.words import Tokens

Floats = NDArray[np.float32]

Embed = Callable[[Sequence[Tokens]], Floats]
"""Texts to the unit vectors of a frozen encoder, a row each."""

Report = Callable[[str, float], None]
"""Takes the stage in words and the share of the whole work done. It raises to cancel."""


@dataclass(frozen=True)
class ClassInfo:
    name: str
    description: str = ""
    keywords: tuple[str, ...] = ()
    needs_rationale: bool = True
    examples: tuple[str, ...] = ()  # typical posts
    actionable: bool = False
    title: str = ""  # the name as pages show it, where that differs

    @property
    def weight(self) -> float:
        """Of its posts, in learning to tell them from the rest (Zhou et al., 2019, 3.2)."""
        return 2.0 if self.actionable else 1.0


@dataclass(frozen=True)
class Example:
    tokens: Tokens
    classes: tuple[int, ...]
    rationale: tuple[int, ...] | None = None  # None is "not asked", () is "no word justifies it"
    priority: float | None = None  # from 0 to 1, if one was given
    hint: str = ""  # the answer to the project's extra question; a model never reads it to predict
    language: str = field(default="", compare=False, repr=False)  # for scores; no learner reads it


@dataclass(frozen=True)
class Dataset:
    """What a learner may see. Some classes may have no example yet, and `valid` may be empty."""

    classes: Sequence[ClassInfo]
    train: Sequence[Example]
    valid: Sequence[Example] = ()
    unlabelled: Sequence[Tokens] = ()
    multi_label: bool = False


@dataclass(frozen=True)
class Reading:
    """What a model makes of one text."""

    scores: Floats  # a calibrated probability per class
    classes: tuple[int, ...]  # its answer, the likeliest first; never empty
    rationale: tuple[int, ...] | None = None  # None from a model that gives none
    attention: Floats | None = None  # a weight per token, summing to 1
    priority: float | None = None  # from 0 to 1, from a model that has learned priorities


class Model(Protocol):
    def read(self, texts: Sequence[Tokens]) -> list[Reading]:
        """A reading per text, in order. A text may be empty, or longer than an encoder's window."""


def unit(vectors: Floats) -> Floats:
    """Of length 1 along the last axis. A zero vector stays as it is."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
