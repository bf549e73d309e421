"""Sparse matrices of terms, and the two rankings that are computed on them."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

DAMPING = 0.85
LEXRANK_THRESHOLD = 0.1


def incidence(rows: Sequence[Collection[str]]) -> tuple[sparse.csr_array, list[str]]:
    """[rows, terms] with a one where the row has the term, and the terms in order."""
    # Sorted, because the order of a set differs between runs, and ties would then fall differently.
    columns = sorted(set().union(*rows))
    position = {term: index for index, term in enumerate(columns)}
    indices = np.array([position[term] for row in rows for term in row], np.intp)
    starts = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_array((np.ones(len(indices)), indices, starts), (len(rows), len(columns)))
    matrix.sort_indices()
    return matrix, columns


def pagerank(
    edges: sparse.csr_array, start: NDArray[np.float64] | None = None, tolerance: float = 1e-6
) -> NDArray[np.float64]:
    """Of a symmetric graph; a node with no edge gets 0. A recent result as `start` saves steps."""
    degrees = edges.sum(axis=1)
    linked = degrees > 0
    even = linked / max(linked.sum(), 1)
    ranks = even if start is None else start
    for _ in range(100):
        spread = edges @ (ranks / np.where(linked, degrees, 1))
        ranks, before = (1 - DAMPING) * even + DAMPING * spread, ranks
        if np.abs(ranks - before).sum() < tolerance:
            break
    return ranks


def lexrank(texts: Sequence[Collection[str]]) -> NDArray[np.float64]:
    """Each text's centrality among the others, by idf-weighted cosine (Erkan and Radev, 2004)."""
    holds, _ = incidence(texts)
    weighted = holds @ sparse.diags_array(np.log1p(len(texts) / holds.sum(axis=0)))
    unit = sparse.diags_array(1 / np.sqrt(weighted.power(2).sum(axis=1)).clip(1e-12)) @ weighted
    return pagerank((unit @ unit.T > LEXRANK_THRESHOLD).astype(float))
