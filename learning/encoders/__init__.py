"""Pretrained text encoders: finding them, cutting words into their pieces, and running them.

Only `pretrained` and `export` import torch. Everything that serves runs on ONNX Runtime.
"""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from functools import cache as remembered
from pathlib import Path

import numpy as np
from filelock import FileLock

from annotation.words import Tokens
from learning.encoders.pieces import Cutter
from learning.encoders.runtime import GRAPH, Graph, per_text
from learning.interface import Embed, Floats, unit

DEFAULT = "intfloat/e5-small-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# Torch reads this when it is imported. Its threads would otherwise spin while they wait for each
# other, which beside a busy web server makes a training many times slower.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def embedder(name: str, cache: Path) -> Embed:
    """Mean-pooled unit vectors of a frozen encoder, given by its Hugging Face name or its folder.

    The first call exports it into `cache`. Later ones need neither torch nor the network.
    """
    folder = _folder(name, cache)
    return _loaded(folder if folder.exists() else _exported(name, cache))


@remembered
def _loaded(folder: Path) -> Embed:
    cutter, graph = Cutter.load(folder), Graph(folder / GRAPH)

    def embed(texts: Sequence[Tokens]) -> Floats:
        if not texts:
            return embed([()])[:0]
        sums = np.stack([own["sums"].sum(axis=0) for own in per_text(graph, cutter, texts)])
        return unit(sums)

    return embed


def is_exported(name: str, cache: Path) -> bool:
    """Whether `embedder` can give it without torch."""
    return _folder(name, cache).exists()


def _folder(name: str, cache: Path) -> Path:
    # Weights that are replaced in a local folder make another encoder under the same name.
    changed = sorted(file.stat().st_mtime_ns for file in Path(name).glob("*.safetensors"))
    digest = hashlib.sha256(repr((name, changed)).encode()).hexdigest()[:12]
    return cache / f"{Path(name).name}-{digest}"


def _exported(name: str, cache: Path) -> Path:
    folder = _folder(name, cache)
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            from learning.encoders.export import export_embedder

            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                draft = Path(scratch, "draft")
                draft.mkdir()
                export_embedder(name, draft)
                draft.rename(folder)
    return folder
