"""Other models as teachers: MulTMR's two losses (Vitiugin, 2023, section 6.3.1).

The thesis's teachers have the student's shape, tokenizer and classes. These need none of them.
Hidden states are compared word by word, and a teacher of other classes is imitated through a
head of its own, which is thrown away afterwards.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from annotation.names import name_key
from annotation.words import Tokens
from learning.encoders.pieces import Cutter
from learning.neural import network as equations
from learning.neural import weights
from learning.neural.card import FIRST, Card

_TEMPERATURE = 2.0
_SOFT_LABELS, _HIDDEN_STATES = 0.5, 0.5


class Teacher(nn.Module):
    """Its parameters that need a gradient are those that join it to the student."""

    def __init__(self, folder: Path, classes: Sequence[str], width: int) -> None:
        super().__init__()
        card = Card.load(folder)
        self.cutter, self.multi_label = Cutter.load(folder), card.multi_label
        self.network = weights.restore(folder, card, FIRST).requires_grad_(False)
        self.projection = nn.Linear(width, self.network.head.in_features)
        nn.init.eye_(self.projection.weight)
        ours, theirs = list(map(name_key, classes)), list(map(name_key, card.classes))
        self.order = [ours.index(name) for name in theirs] if set(ours) == set(theirs) else None
        self.head = nn.Linear(width, len(theirs))

    def forward(
        self, texts: Sequence[Tokens], student: Mapping[str, Tensor], real: Tensor
    ) -> Tensor:
        """The loss of a student whose outputs for these texts include its `layers`."""
        taught, _ = weights.read(self.network, self.cutter, texts, layers=True)
        if self.order:
            evidence = student["evidence"][..., self.order]
        else:
            evidence = self.head(student["words"])
        soft = self._soft_label_loss(
            equations.pool(equations.attend(student["salience"], real), evidence),
            equations.pool(equations.attend(taught["salience"], real), taught["evidence"]),
        )
        hidden = self._hidden_loss(student["layers"][real], taught["layers"][real])
        return _SOFT_LABELS * soft + _HIDDEN_STATES * hidden

    def _soft_label_loss(self, ours: Tensor, theirs: Tensor) -> Tensor:
        """Equation 6.2."""
        ours, theirs = ours / _TEMPERATURE, theirs / _TEMPERATURE
        if self.multi_label:
            return functional.binary_cross_entropy_with_logits(ours, theirs.sigmoid())
        return functional.cross_entropy(ours, theirs.softmax(dim=1))

    def _hidden_loss(self, ours: Tensor, theirs: Tensor) -> Tensor:
        """Equation 6.1, on [words, layers, width]. Layers at the same relative height pair up."""
        beside = torch.arange(1, ours.shape[1] + 1) * theirs.shape[1] / ours.shape[1]
        return functional.mse_loss(self.projection(ours), theirs[:, beside.ceil().long() - 1])
