"""Words and their character n-grams, as two sparse matrices whose product is never formed.

[texts, terms] times [terms, n-grams] has a tenth of the entries of [texts, n-grams].
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray
from scipy.sparse import csr_array

from annotation.words import Tokens
from learning.interface import Floats

Hashes = NDArray[np.int32]

_TERM = regex.compile(r"\w{1,40}|\p{So}")
_DIGIT = regex.compile(r"\d")
_SIZES = (3, 4, 5)
_BUCKETS = 1 << 20


@dataclass(frozen=True)
class Bag:
    terms: list[str]
    present: csr_array  # [texts, terms], 1 where the text has the term


def bag(texts: Sequence[Tokens]) -> Bag:
    rows = list(map(_text_terms, texts))
    numbers: dict[str, int] = defaultdict(count().__next__)
    columns = np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), np.int32)
    entries = (np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, rows)]))
    return Bag(list(numbers), csr_array(entries, shape=(len(rows), len(numbers))))


def weighted(present: csr_array, weights: Floats) -> csr_array:
    """Each text's terms at their weights, scaled to unit length."""
    lengths = np.sqrt(present @ weights**2).clip(1e-6)
    values = weights[present.indices] / np.repeat(lengths, np.diff(present.indptr))
    return csr_array((values, present.indices, present.indptr), shape=present.shape)


def spellings(terms: Sequence[str], known: Hashes | None = None) -> tuple[csr_array, Hashes]:
    """[terms, n-grams] with unit rows, and its columns' hashes: the known ones, or all it has."""
    rows = list(map(_hashes, terms))
    hashes = np.concatenate([np.empty(0, np.int32), *rows])
    sizes = np.array([len(row) for row in rows], np.int32)
    values = np.repeat(sizes.astype(np.float32) ** -0.5, sizes)
    whole = csr_array((values, hashes, np.r_[0, sizes.cumsum()]), shape=(len(rows), _BUCKETS))
    if known is None:
        known = np.unique(hashes)
    return whole[:, known], known


@lru_cache(maxsize=1 << 15)
def _text_terms(tokens: Tokens) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(map(_token_terms, tokens))))


@lru_cache(maxsize=1 << 17)
def _token_terms(token: str) -> tuple[str, ...]:
    # "12 dead" and "47 dead" are the same evidence.
    return tuple(_TERM.findall(_DIGIT.sub("0", token)))


@lru_cache(maxsize=1 << 17)
def _hashes(term: str) -> Hashes:
    padded = f" {term} "
    grams = {padded[at : at + size] for size in _SIZES for at in range(len(padded) - size + 1)}
    return np.array(sorted({crc32(gram.encode()) % _BUCKETS for gram in {padded, *grams}}), "i4")
