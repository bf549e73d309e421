"""Carries a network over to another event, whose classes may differ (Nguyen, 2024, section 6.5)."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from annotation.names import name_key
from annotation.words import tokens
from learning.encoders.pieces import Cutter
from learning.interface import ClassInfo
from learning.neural import weights
from learning.neural.card import FIRST, Card
from learning.neural.network import Network


def carried_over(
    folder: Path, card: Card, cutter: Cutter, classes: Sequence[ClassInfo], contrastive: bool
) -> Network:
    """The earlier network, with a head for these classes.

    A class keeps the row of the earlier one of its name. A new class gets the direction in which
    its name, description and keywords lie, so that it can be found before it has any label.
    """
    earlier = weights.restore(folder, card, FIRST)
    network = Network(earlier.encoder, len(classes), contrastive)
    network.tagger, network.attention = earlier.tagger, earlier.attention
    network.urgency = earlier.urgency
    if contrastive and earlier.contrast:
        network.contrast = earlier.contrast

    rows = {name_key(name): row for row, name in enumerate(card.classes)}
    with torch.no_grad():
        names = [_meaning(earlier, cutter, ClassInfo(name)) for name in card.classes]
        centre = torch.stack(names).mean(dim=0)
        for index, info in enumerate(classes):
            if (row := rows.get(name_key(info.name))) is not None:
                weight, bias = earlier.head.weight[row], earlier.head.bias[row]
            else:
                weight, bias = _new_row(earlier.head, centre, _meaning(earlier, cutter, info))
            network.head.weight[index], network.head.bias[index] = weight, bias
    return network


def _new_row(head: nn.Linear, centre: Tensor, meaning: Tensor) -> tuple[Tensor, Tensor]:
    """A row that is average at the centre, and just beats every other at its own meaning."""
    average, direction = head(centre).mean(), meaning - centre
    weight = direction * (head(meaning).max() + 1 - average) / (direction @ direction + 1e-6)
    return weight, average - weight @ centre


def _meaning(network: Network, cutter: Cutter, info: ClassInfo) -> Tensor:
    text = tokens(" ".join([name_key(info.name), info.description, *info.keywords]))
    pieces, mask, pooling = map(torch.from_numpy, cutter.batch(cutter.windows(text)[:1]))
    return (pooling @ network.encode(pieces, mask)[-1])[0].mean(dim=0)
