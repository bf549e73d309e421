"""An encoder that knows a few meanings in two languages, so that tests can tell what is near."""

import zlib

import numpy as np

from annotation import text_index
from learning import encoders, vectors
from monitoring.search import index

MEANINGS = [
    "bridge puente collapsed cayó destroyed damage damaged",
    "water agua thirsty",
    "dead muertos killed died toll injured fatalities",
    "pray prayers oremos",
    "goats cabras livestock cattle",
]
SIZE = 96


def embed(texts):
    """A word with a meaning is that meaning's axis. Any other is a little noise."""
    rows = np.zeros((len(texts), SIZE), np.float32)
    for row, tokens in zip(rows, texts, strict=True):
        for term in text_index.terms(" ".join(tokens)) or [""]:
            row += np.random.default_rng(zlib.crc32(term.encode())).normal(0, 0.02, SIZE)
            row[: len(MEANINGS)] += [term in each.split() for each in MEANINGS]
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def install(monkeypatch):
    monkeypatch.setattr(encoders, "embedder", lambda name, cache: embed)
    monkeypatch.setattr(encoders, "is_exported", lambda name, cache: True)
    monkeypatch.setattr(vectors, "_encoder", lambda name: embed)
    monkeypatch.setattr(index, "_embedded", index._embedded.__wrapped__)
