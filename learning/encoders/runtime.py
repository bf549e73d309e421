"""Runs an exported network over texts of any length, without torch."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import numpy as np
import onnxruntime
from joblib import cpu_count

from annotation.words import Tokens
from jobs.batches import in_batches
from learning.encoders.pieces import Batch, Cutter, by_length, size
from learning.interface import Floats

GRAPH = "network.onnx"
_TEXTS_AT_ONCE = 2048  # enough to sort into batches with no padding, and few enough for memory

Outputs = dict[str, Floats]
"""By name. From a batch each is [windows, words or 1, ...]; for a text, [words or windows, ...]."""


class Runner(Protocol):
    pieces_per_batch: int
    threads: int

    def __call__(self, batch: Batch) -> Outputs: ...


class Graph:
    """An ONNX file on the processor.

    Each core takes a batch of its own. Threads that share one would wait for each other at
    every layer, which is slow beside a busy web server.

    Activations are rounded to 8 bits on a scale that a batch shares. With `alone`, each window is
    a batch, which is a sixth slower but gives a text the same answer whatever is read beside it.
    """

    def __init__(self, path: Path, alone: bool = False) -> None:
        # At 384, the activations stay in a core's own cache.
        self.pieces_per_batch = 1 if alone else 384
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.threads = cpu_count()
        self.session = onnxruntime.InferenceSession(
            path,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two steps that it joins
        )
        self.inputs = [node.name for node in self.session.get_inputs()]
        self.outputs = [node.name for node in self.session.get_outputs()]

    def __call__(self, batch: Batch) -> Outputs:
        feed = {name: getattr(batch, name) for name in self.inputs}
        return dict(zip(self.outputs, self.session.run(None, feed), strict=True))


def per_text(run: Runner, cutter: Cutter, texts: Sequence[Tokens]) -> Iterator[Outputs]:
    """Each text's outputs, in order, with those of its windows joined."""
    for some in in_batches(texts, _TEXTS_AT_ONCE):
        yield from _per_text(run, cutter, some)


def _per_text(run: Runner, cutter: Cutter, texts: Sequence[Tokens]) -> Iterator[Outputs]:
    cut = [cutter.windows(text) for text in texts]
    windows = [window for own in cut for window in own]
    results: dict[int, Outputs] = {}

    def work(members: list[int]) -> None:
        outputs = run(cutter.batch([windows[index] for index in members]))
        for row, index in enumerate(members):
            words = len(windows[index])
            results[index] = {name: values[row, :words] for name, values in outputs.items()}

    with ThreadPoolExecutor(run.threads) as pool:
        list(pool.map(work, by_length([size(window) for window in windows], run.pieces_per_batch)))

    start = 0
    for own in cut:
        parts = [results[index] for index in range(start, start + len(own))]
        yield {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        start += len(own)
