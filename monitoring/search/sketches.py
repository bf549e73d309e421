"""Vectors at one bit a dimension, which is enough to tell which few are worth reading in full.

A sketch keeps on which side of its group's mean each dimension lies. The other side of a product
keeps seven levels, so the product is two passes of exclusive-or and bit counting.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from learning.interface import Floats

Ids = NDArray[np.int64]
Bits = NDArray[np.uint64]


@dataclass(frozen=True)
class Direction:
    """A unit vector, made ready to be multiplied with sketches."""

    exact: Floats
    signs: Bits  # [words, 1], like the two below
    ones: Bits  # the low and the high bit of each dimension's size, from 0 to 3
    twos: Bits
    total: int  # of the sizes
    step: float  # what a size of 1 stands for

    @classmethod
    def of(cls, vector: Floats) -> Self:
        step = 0.65 / np.sqrt(len(vector))  # loses least, if the dimensions are normal
        sizes = np.minimum(np.round(np.abs(vector) / step), 3).astype(int)
        signs, ones, twos = (_bits(each[None]) for each in (vector > 0, sizes & 1, sizes & 2))
        return cls(vector, signs, ones, twos, int(sizes.sum()), float(step))


@dataclass(frozen=True)
class Sketches:
    ids: Ids
    bits: Bits  # [words, ids]
    mean: Floats
    spread: Floats  # [1], the mean distance of a dimension from its mean

    @classmethod
    def of(cls, ids: Ids, vectors: Floats) -> Self:
        mean = vectors.mean(axis=0)
        apart = vectors - mean
        return cls(ids, _bits(apart > 0), mean, np.abs(apart).mean()[None])

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        return cls(**safetensors.numpy.load(packed))

    def pack(self) -> bytes:
        return safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in vars(self).items()})

    def without(self, ids: Ids) -> Self:
        kept = ~np.isin(self.ids, ids)
        return replace(self, ids=self.ids[kept], bits=self.bits[:, kept])

    def products(self, direction: Direction) -> Floats:
        """An estimate of each vector's product with the direction."""
        differ = self.bits ^ direction.signs
        against = np.bitwise_count(differ & direction.ones)
        against += 2 * np.bitwise_count(differ & direction.twos)
        agreement = direction.total - 2 * against.sum(axis=0, dtype=np.uint16).astype(np.float32)
        # Signs show 2/π of a normal vector's product with anything.
        scale = float(np.pi / 2 * self.spread[0] * direction.step)
        return scale * agreement + float(self.mean @ direction.exact)


def _bits(rows: NDArray) -> Bits:
    padded = np.pad(rows.astype(bool), [(0, 0), (0, -rows.shape[1] % 64)])
    return np.ascontiguousarray(np.packbits(padded, axis=1).view(np.uint64).T)
