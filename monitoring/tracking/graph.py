"""A term graph, its PageRank and a post's relevance to it (Nguyen, 2024, section 3.2.1)."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, count, repeat

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from summarization.summarizers import graphs
from summarization.summarizers.termgraph import NEIGHBOURS

TOLERANCE = 1e-3  # of the ranks, which reach it in a third of the steps that a millionth takes

Numbers = NDArray[np.float64]
Indices = NDArray[np.intp]


class Terms:
    """The terms of several posts, end to end."""

    def __init__(self, posts: Sequence[Sequence[str]]) -> None:
        self.posts = len(posts)
        self.names = list(chain.from_iterable(posts))
        self.owners = np.repeat(np.arange(len(posts)), list(map(len, posts)))
        self.nodes: dict[TermGraph, Indices] = {}  # in the graphs that have looked them up

    @cached_property
    def neighbours(self) -> tuple[Indices, Indices]:
        """The positions of each two terms that are near each other in a post."""
        firsts = [
            np.flatnonzero(self.owners[:-apart] == self.owners[apart:])
            for apart in range(1, NEIGHBOURS)
        ]
        seconds = [first + apart for apart, first in enumerate(firsts, 1)]
        return np.concatenate(firsts), np.concatenate(seconds)


class TermGraph:
    """Of posts in which no term is repeated. Arrays by term end in a zero for the unknown one."""

    def __init__(self, posts: Sequence[tuple[str, ...]]) -> None:
        self.posts = posts
        terms = Terms(posts)
        self.names = list(dict.fromkeys(terms.names))
        self.numbers = dict(zip(self.names, count()))
        self.size = size = len(self.numbers) + 1
        nodes = self.nodes(terms)
        left, right = (nodes[ends] for ends in terms.neighbours)
        ends = np.concatenate([left, right]), np.concatenate([right, left])
        self.edges = sparse.csr_array((np.ones(2 * len(left)), ends), (size, size))
        degrees = self.edges.sum(axis=1)
        self.ranks = graphs.pagerank(self.edges, degrees / max(degrees.sum(), 1), TOLERANCE)
        self.holders = np.bincount(nodes, minlength=size)
        # Ranks on the scale of the share of the posts that hold a term.
        self.importance = self.ranks * len(nodes) / max(len(posts), 1)
        self._per_weight = self.ranks / degrees.clip(1)

    def nodes(self, terms: Terms) -> Indices:
        if self not in terms.nodes:
            found = map(self.numbers.get, terms.names, repeat(self.size - 1))
            terms.nodes[self] = np.fromiter(found, np.intp, len(terms.names))
        return terms.nodes[self]

    def share(self, term: str) -> float:
        """Of the posts that have it."""
        return int(self.holders[self.numbers.get(term, -1)]) / max(len(self.posts), 1)

    def relevance(self, terms: Terms, wanted: NDArray[np.bool_] | None = None) -> Numbers:
        """Equation 3.2: the rank that flows along the edges of each post, or of the wanted ones."""
        nodes, (first, second) = self.nodes(terms), terms.neighbours
        known = nodes < self.size - 1
        if wanted is not None:
            known &= wanted[terms.owners]
        both = known[first] & known[second]
        if not both.any():
            return np.zeros(terms.posts)
        first, left, right = first[both], nodes[first[both]], nodes[second[both]]
        flows = self.edges[left, right] * (self._per_weight[left] + self._per_weight[right])
        return np.bincount(terms.owners[first], flows, terms.posts).astype(float)
