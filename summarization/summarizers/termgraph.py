"""Inc's term graph over a sliding window, and its sub-events (Nguyen, 2024, section 3.3.1)."""

from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from summarization.summarizers import graphs

NEIGHBOURS = 4  # L: terms within this many words of each other are linked
LEAST_UTILITY = 0.05  # epsilon
POPULAR = 0.1  # theta
MOST_SUB_EVENTS = 20


class TermGraph:
    """Terms are numbers below `size`. Each step adds its own edges and takes away the oldest's."""

    def __init__(self, size: int, steps: int) -> None:
        self.edges = sparse.csr_array((size, size))
        self.ranks: NDArray[np.float64] = np.zeros(size)
        self._steps: deque[sparse.csr_array] = deque()
        self._most_steps = steps

    def advance(self, posts: Sequence[Sequence[int]]) -> None:
        """Move the window on by one step, which has these posts: each its terms, in order."""
        terms = np.array([term for post in posts for term in post], np.intp)
        owners = np.repeat(np.arange(len(posts)), [len(post) for post in posts])
        added = sparse.csr_array(self.edges.shape)
        for apart in range(1, NEIGHBOURS):
            left, right = terms[:-apart], terms[apart:]
            linked = (owners[:-apart] == owners[apart:]) & (left != right)
            ends = left[linked], right[linked]
            added += sparse.csr_array((np.ones(linked.sum()), ends), self.edges.shape)
        self._steps.append(added + added.T)
        self.edges += self._steps[-1]
        if len(self._steps) > self._most_steps:
            self.edges -= self._steps.popleft()
        self.ranks = graphs.pagerank(self.edges, self.ranks if self.ranks.any() else None)

    def sub_events(self, holds: sparse.csr_array) -> list[int]:
        """Algorithm 3: terms whose neighbourhoods cover the graph, without those in most posts.

        `holds` is [the window's posts, terms].
        """
        near = (self.edges > 0).astype(float) + sparse.eye_array(len(self.ranks))
        uncovered, open_terms = self.ranks.copy(), self.ranks > 0
        unclaimed = np.ones(holds.shape[0])
        holders = holds.T.tocsr()
        utility_sum = popularity_sum = 0.0
        found: list[int] = []
        while open_terms.any() and len(found) < MOST_SUB_EVENTS:
            utilities = (near @ uncovered) * open_terms
            term = int(utilities.argmax())
            open_terms[term] = False
            own = holders[[term]].indices
            popularity = unclaimed[own].sum()
            popularity_sum += popularity
            # The paper's test alone would pass over the first ten terms of any graph, and a
            # small one has no more. So a term must also be in a tenth of the posts.
            if popularity >= POPULAR * max(popularity_sum, len(unclaimed), 10 / POPULAR):
                unclaimed[own] = 0
                continue
            utility_sum += utilities[term]
            if utilities[term] <= LEAST_UTILITY * utility_sum:
                break
            found.append(term)
            uncovered[near[[term]].indices] = 0
        return found
