"""What a person may choose about a training."""

import math
from dataclasses import dataclass

from jobs.problem import Problem
from learning import encoders


@dataclass(frozen=True)
class Kind:
    two_stages: bool = False  # a second network decides the class, from the rationale alone
    contrastive: bool = False  # a head learns to put a post beside its rationale
    interactive: bool = False  # a post and its hint attend to each other


KINDS = {
    "fac-bert": Kind(),
    "bert2bert": Kind(two_stages=True),
    "raclc": Kind(two_stages=True, contrastive=True),
    "mlian": Kind(interactive=True),
}
SCHEDULES = ("joint", "two-phase")


@dataclass(frozen=True)
class Tuning:
    """How much of an encoder is kept, and how much of that is trained. None is all of it."""

    kept: int | None = None  # its lowest layers
    trained: int | None = None  # the highest of those
    rate: float = 1.0  # times the usual learning rate
    most_steps: int = 800  # bounds the time that many labels take, unless epochs are asked for


_TUNINGS = {
    encoders.DEFAULT: Tuning(kept=6),
    # Its languages were aligned at the last layer, so none is cut off. Labels in one language could
    # pull that language away from the others, so the lower layers stay and the rest move slowly.
    encoders.MULTILINGUAL: Tuning(trained=6, rate=0.5, most_steps=500),
}


@dataclass(frozen=True)
class Settings:
    encoder: str = encoders.DEFAULT
    layers: int | None = None  # how many of its lowest to keep; None leaves it to _TUNINGS
    seed: int = 0
    epochs: int | None = None  # None chooses by the number of labels
    alignment: float = 0.5  # λ, how hard FAC-BERT's attention is pulled toward its tagger
    schedule: str = "joint"

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**32:
            raise Problem(f"The seed is {self.seed}. Choose one from 0 to {2**32 - 1}.")
        if self.layers is not None and self.layers < 1:
            raise Problem(f"An encoder can't have {self.layers} layers. Choose 1 or more.")
        if self.epochs is not None and self.epochs < 1:
            raise Problem(f"A training can't have {self.epochs} epochs. Choose 1 or more.")
        if not 0 <= self.alignment < math.inf:
            raise Problem(f"The alignment weight is {self.alignment}. Choose 0 or more.")
        if self.schedule not in SCHEDULES:
            raise Problem(f"There is no schedule {self.schedule}. Choose {' or '.join(SCHEDULES)}.")

    @property
    def tuning(self) -> Tuning:
        return Tuning(self.layers) if self.layers else _TUNINGS.get(self.encoder, Tuning())

    @property
    def layers_kept(self) -> int | None:
        return self.tuning.kept
