"""Turns a torch network into the 8-bit ONNX file that serves it."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from learning.encoders import pretrained
from learning.encoders.pieces import Batch, Cutter
from learning.encoders.runtime import GRAPH

_LARGE_VOCABULARY = 100_000
_AXES = {
    "pieces": {0: "windows", 1: "pieces"},
    "mask": {0: "windows", 1: "pieces"},
    "pooling": {0: "windows", 1: "words", 2: "pieces"},
}


class _Sums(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, pieces: Tensor, mask: Tensor, pooling: Tensor) -> dict[str, Tensor]:
        vectors = self.encoder(input_ids=pieces, attention_mask=mask).last_hidden_state
        return {"sums": (vectors * mask[..., None]).sum(dim=1, keepdim=True)}


class _SmallTable(nn.Module):
    """The pieces' vectors in 8 bits, each on a scale of its own."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        scales = table.norm(torch.inf, dim=1, keepdim=True).clamp(min=1e-12) / 127
        parts = zip(table.split(8192), scales.split(8192), strict=True)
        self.scales = nn.Buffer(scales)
        self.rows = nn.Buffer(torch.cat([(a / b).round().to(torch.int8) for a, b in parts]))

    def forward(self, pieces: Tensor) -> Tensor:
        return self.rows[pieces].float() * self.scales[pieces]


@contextmanager
def _small(encoder: Any) -> Iterator[None]:
    """A multilingual vocabulary is four fifths of its encoder, and exporting copies it often."""
    table = encoder.get_input_embeddings()
    if table.num_embeddings >= _LARGE_VOCABULARY:
        encoder.set_input_embeddings(_SmallTable(table.weight.detach()))
    try:
        yield
    finally:
        encoder.set_input_embeddings(table)


def export_embedder(name: str, folder: Path) -> None:
    encoder, cutter = pretrained.load(name)
    export(_Sums(encoder), cutter, folder / GRAPH)
    cutter.save(folder)


def export(network: Any, cutter: Cutter, path: Path) -> None:
    """Write a network that has an `encoder`, takes a Batch's fields and gives tensors by name."""
    network.cpu().eval()
    network.encoder.set_attn_implementation("eager")
    # Tracing keeps only the branches that it runs, so the sample must have padding.
    sample = cutter.batch([*cutter.windows(("a", "b", "c")), *cutter.windows(("a",))])
    inputs = tuple(map(torch.from_numpy, sample))
    traced = io.BytesIO()
    with torch.no_grad(), _small(network.encoder), warnings.catch_warnings(action="ignore"):
        outputs = list(network(*inputs))
        torch.onnx.export(
            network,
            inputs,
            traced,  # type: ignore[arg-type]
            input_names=list(Batch._fields),
            output_names=outputs,
            dynamic_axes=_AXES | {name: {0: "windows", 1: f"{name}_rows"} for name in outputs},
            opset_version=17,
            dynamo=False,  # the newer exporter takes ten times as long
        )
    with traced:
        graph = onnx.load_from_string(traced.getvalue())
    _quantize(graph, path)


def _quantize(graph: Any, path: Path) -> None:
    heads = [node.name for node in graph.graph.node if not node.name.startswith("/encoder/")]
    logging.disable(logging.WARNING)  # it gives advice through the root logger
    try:
        quantize_dynamic(
            graph,
            path,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=heads,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,  # with all eight bits, sums overflow on processors without VNNI
        )
    finally:
        logging.disable(logging.NOTSET)
