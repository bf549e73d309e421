"""Saves and restores a network, and runs one in torch."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch
import transformers
from safetensors.torch import load_file, save_file

from annotation.words import Tokens
from learning.encoders.export import export
from learning.encoders.pieces import Batch, Cutter
from learning.encoders.runtime import Outputs
from learning.neural import architecture
from learning.neural.card import CONFIG, FIRST, Card
from learning.neural.interaction import Interaction
from learning.neural.network import Network
from learning.neural.settings import KINDS


def save(network: Network, cutter: Cutter, folder: Path, stage: str) -> None:
    # The graph is made from the rounded weights, so that an import rebuilds the same graph.
    save_file(network.cpu().half().state_dict(), folder / f"{stage}.safetensors")
    export(network.float(), cutter, folder / f"{stage}.onnx")
    (folder / CONFIG).write_text(network.encoder.config.to_json_string(use_diff=False))


def blank(folder: Path, card: Card, stage: str) -> Network:
    """A network of the saved one's shape."""
    config = transformers.AutoConfig.for_model(**architecture.read(folder))
    encoder = transformers.AutoModel.from_config(
        config, trust_remote_code=False, dtype=torch.float32
    )
    network = Network(encoder, len(card.classes), KINDS[card.kind].contrastive and stage == FIRST)
    if KINDS[card.kind].interactive:
        network.interaction = Interaction(network.head.in_features, len(card.classes), card.hints)
    return network


def restore(folder: Path, card: Card, stage: str) -> Network:
    network = blank(folder, card, stage)
    network.load_state_dict(load_file(folder / f"{stage}.safetensors"))
    return network.eval()


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def forward(
    network: Network, batch: Batch, layers: bool = False, hints: torch.Tensor | None = None
) -> dict[str, torch.Tensor]:
    """With `layers`, the outputs also have each word's vector at every layer."""
    device = network.head.weight.device
    pieces, mask, pooling = (torch.from_numpy(array).to(device) for array in batch)
    with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
        states = network.encode(pieces, mask)
    outputs = network.heads(states[-1].float(), pooling, hints)
    if layers:
        outputs["layers"] = torch.stack([pooling @ state.float() for state in states], dim=2)
    return outputs


def read(
    network: Network,
    cutter: Cutter,
    texts: Sequence[Tokens],
    layers: bool = False,
    hints: torch.Tensor | None = None,
) -> tuple[dict[str, torch.Tensor], torch.Tensor]:
    """The outputs as [posts, words, ...] with a post's windows joined, and the real words."""
    posts = [cutter.windows(text) for text in texts]
    batch = cutter.batch(list(chain.from_iterable(posts)))
    lengths = np.array([sum(map(len, windows)) for windows in posts])
    real = np.arange(lengths.max()) < lengths[:, None]
    places = np.zeros(real.shape, np.int64)
    places[real] = np.flatnonzero(batch.pooling.any(axis=2))
    if hints is not None:  # from a row for each post to one for each window
        hints = hints[[row for row, windows in enumerate(posts) for _ in windows]]
    outputs = forward(network, batch, layers, hints)
    joined = {name: values.flatten(0, 1)[places] for name, values in outputs.items()}
    return joined, torch.from_numpy(real).to(network.head.weight.device)


class TorchRunner:
    """Stands in for the ONNX graph, on a GPU."""

    pieces_per_batch = 8192
    threads = 1

    def __init__(self, network: Network) -> None:
        self.network = network.to(best_device()).eval()

    @torch.inference_mode()
    def __call__(self, batch: Batch) -> Outputs:
        return {name: values.cpu().numpy() for name, values in forward(self.network, batch).items()}
