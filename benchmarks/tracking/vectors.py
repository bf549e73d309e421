"""The encoder's vectors, kept between runs, since they are nearly all of a run's cost."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from annotation.words import Tokens
from learning import encoders
from learning.interface import Floats


class Remembered:
    def __init__(self, home: Path, encoder: str = encoders.DEFAULT) -> None:
        self.home, self.encoder = home, encoder
        self.file = home / f"tracking-{Path(encoder).name}.npz"
        self.known: dict[str, Floats] = {}
        if self.file.exists():
            with np.load(self.file) as kept:
                texts = kept["texts"].tobytes().decode().split("\n")
                self.known = dict(zip(texts, kept["vectors"], strict=True))

    def __call__(self, texts: Sequence[Tokens]) -> Floats:
        if new := sorted({text for text in texts if " ".join(text) not in self.known}):
            vectors = encoders.embedder(self.encoder, self.home / "encoders")(new)
            self.known |= zip(map(" ".join, new), vectors, strict=True)
        return np.array([self.known[" ".join(text)] for text in texts])

    def save(self) -> None:
        texts = np.frombuffer("\n".join(self.known).encode(), np.uint8)
        np.savez(self.file, texts=texts, vectors=np.array(list(self.known.values())))
