"""Cuts words into an encoder's pieces, a word at a time, so that every piece knows its word."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from annotation.words import Tokens

MASK = "*"
"""The word that stands in for a hidden one, and for an empty text."""

TOKENIZER, FRAME = "tokenizer.json", "frame.json"
_PIECES_PER_WORD = 24  # a longer word is keyboard noise, and its start says enough

Window = tuple[tuple[int, ...], ...]
"""As many of a text's words as an encoder reads at once, each as its pieces."""


@dataclass(frozen=True)
class Frame:
    """What an encoder expects around the pieces of a text."""

    before: list[int]
    after: list[int]
    unknown: int
    vocabulary: int  # the number of pieces that it has a vector for
    window: int  # the number of pieces that it reads at once, `before` and `after` included


class Batch(NamedTuple):
    pieces: NDArray[np.int64]  # [windows, pieces]
    mask: NDArray[np.int64]  # [windows, pieces], 0 on padding
    pooling: NDArray[np.float32]  # [windows, words, pieces], averages each word's pieces


class Cutter:
    def __init__(self, tokenizer: Tokenizer, frame: Frame) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a post that says "</s>" is only text
        self.tokenizer, self.frame = tokenizer, frame
        self.room = frame.window - len(frame.before) - len(frame.after)
        self.cut = lru_cache(maxsize=1 << 17)(self._cut)

    @classmethod
    def load(cls, folder: Path) -> Self:
        frame = Frame(**json.loads((folder / FRAME).read_bytes()))
        return cls(Tokenizer.from_file(str(folder / TOKENIZER)), frame)

    def save(self, folder: Path) -> None:
        self.tokenizer.save(str(folder / TOKENIZER), pretty=False)
        (folder / FRAME).write_text(json.dumps(asdict(self.frame)))

    def windows(self, tokens: Tokens) -> list[Window]:
        """The whole text, in windows of about equal size so that none lacks context."""
        words = tuple(map(self.cut, tokens or (MASK,)))
        total = size(words)
        if total <= self.room:
            return [words]
        even = total / -(-total // self.room)
        windows, start, used = [], 0, 0
        for index, word in enumerate(words):
            if used >= even or used + len(word) > self.room:
                windows.append(words[start:index])
                start, used = index, 0
            used += len(word)
        return [*windows, words[start:]]

    def batch(self, windows: Sequence[Window]) -> Batch:
        before, after = self.frame.before, self.frame.after
        rows = [[*before, *chain.from_iterable(window), *after] for window in windows]
        pieces = np.zeros((len(rows), max(map(len, rows))), np.int64)
        mask = np.zeros_like(pieces)
        pooling = np.zeros((len(rows), max(map(len, windows)), pieces.shape[1]), np.float32)
        for n, (row, window) in enumerate(zip(rows, windows, strict=True)):
            pieces[n, : len(row)] = row
            mask[n, : len(row)] = 1
            start = len(before)
            for index, word in enumerate(window):
                pooling[n, index, start : start + len(word)] = 1 / len(word)
                start += len(word)
        return Batch(pieces, mask, pooling)

    def _cut(self, token: str) -> tuple[int, ...]:
        # Byte-level tokenizers, such as RoBERTa's, know the start of a word by its space.
        ids = self.tokenizer.encode(f" {token}", add_special_tokens=False).ids
        known = (piece if piece < self.frame.vocabulary else self.frame.unknown for piece in ids)
        return tuple(known)[: min(_PIECES_PER_WORD, self.room)] or (self.frame.unknown,)


def size(window: Window) -> int:
    return sum(map(len, window))


def by_length(sizes: Sequence[int], budget: int) -> list[list[int]]:
    """Indices in batches of similar size, each of which pads to at most `budget` if it can."""
    batches: list[list[int]] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        if not batches or (len(batches[-1]) + 1) * sizes[index] > budget:
            batches.append([])
        batches[-1].append(index)
    return batches
