"""The files in a model's folder, and the card that describes it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from jobs.problem import Problem
from learning.calibration import Calibration
from learning.encoders.pieces import FRAME, TOKENIZER
from learning.neural.settings import KINDS
from learning.urgency import Urgency

CARD, CONFIG, LEXICON = "card.json", "encoder.json", "lexicon.safetensors"
FIRST, SECOND = "first", "second"  # the stages, each with a .safetensors and an .onnx file


@dataclass(frozen=True)
class Card:
    kind: str
    encoder: str  # the name of the pretrained encoder that it began as
    classes: list[str]
    rationales: int  # how many its tagger has learned from, in earlier models too
    calibration: Calibration
    urgency: Urgency | None = None  # None if it has learned no priorities
    hints: list[str] = field(default_factory=list)  # the answers that an MLIAN has learned

    @property
    def multi_label(self) -> bool:
        return self.calibration.multi_label

    @property
    def stages(self) -> tuple[str, ...]:
        return (FIRST, SECOND) if KINDS[self.kind].two_stages else (FIRST,)

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / CARD).is_file():
            raise Problem(f"There is no complete model in {folder}. Train or import it again.")
        fields = json.loads((folder / CARD).read_bytes())
        fields["calibration"] = Calibration(**fields["calibration"])
        fields["urgency"] = fields["urgency"] and Urgency(**fields["urgency"])
        return cls(**fields)

    def save(self, folder: Path) -> None:
        (folder / CARD).write_text(json.dumps(asdict(self), indent=2))


def portable_files(folder: Path) -> list[Path]:
    """The files that hold a model. They are only data, and its ONNX graphs are made from them."""
    weights = (f"{stage}.safetensors" for stage in Card.load(folder).stages)
    return [folder / name for name in (CARD, CONFIG, FRAME, TOKENIZER, LEXICON, *weights)]
