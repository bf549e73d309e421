"""The repost network, its pruning (section 3.3.2) and its Louvain communities (3.3.3)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

Integers = NDArray[np.int64]

NOBODY = -1
RUNS = 3  # of Louvain, which is greedy. The one with the highest modularity is kept.
# The paper's pruning suits a network where it leaves this many accounts, this share of all
# accounts, and this share of those that are joined by repeated reposts.
FEWEST_KEPT, SHARE_OF_ALL, SHARE_OF_REPEATING = 30, 0.05, 2 / 3


@dataclass
class Partition:
    reposts: sparse.csr_matrix  # [who reposted, whom], without the pruned
    community: Integers  # of each account, from 0 for the largest. NOBODY's were pruned.
    pruned: bool
    modularity: float = 0
    stability: float | None = None  # the other runs' mean adjusted Rand index with this one

    @property
    def sizes(self) -> Integers:
        return np.bincount(self.community[self.community != NOBODY])

    def membership(self, communities: int) -> sparse.csr_matrix:
        """[community, account], for the largest so many."""
        [accounts] = np.nonzero((self.community != NOBODY) & (self.community < communities))
        return counts(self.community[accounts], accounts, (communities, len(self.community)))


def counts(rows: Integers, columns: Integers, shape: tuple[int, int]) -> sparse.csr_matrix:
    """How often each pair occurs."""
    return sparse.csr_matrix((np.ones(len(rows), np.int64), (rows, columns)), shape)


def partition(reposts: sparse.csr_matrix, prune: bool | None = None) -> Partition:
    """With `prune` None, the network is pruned unless that would leave too little of it."""
    kept = linked = _linked(reposts)
    if prune is not False:
        repeated = reposts.multiply(reposts > 1).tocsr()
        giant = _giant(repeated)
        enough = SHARE_OF_ALL * len(linked), SHARE_OF_REPEATING * len(_linked(repeated))
        if prune := prune or len(giant) >= max(FEWEST_KEPT, *enough):
            within = counts(giant, giant, reposts.shape)
            kept, reposts = giant, within @ repeated @ within
    found = Partition(reposts, np.full(reposts.shape[0], NOBODY), bool(prune))
    if len(kept):
        found.community[kept], found.modularity, found.stability = _louvain(reposts[kept][:, kept])
    return found


def _linked(reposts: sparse.csr_matrix) -> Integers:
    return np.unique(np.concatenate(reposts.nonzero())).astype(np.int64)


def _giant(reposts: sparse.csr_matrix) -> Integers:
    if not len(linked := _linked(reposts)):
        return linked
    _, component = connected_components(reposts[linked][:, linked], directed=False)
    return linked[component == np.bincount(component).argmax()]


def _louvain(reposts: sparse.csr_matrix) -> tuple[Integers, float, float]:
    from sklearn.metrics import adjusted_rand_score  # both are slow to import
    from sknetwork.clustering import Louvain, get_modularity

    ties = (reposts + reposts.T).astype(float)
    options = {"shuffle_nodes": True, "return_probs": False, "return_aggregate": False}
    runs = [
        Louvain(modularity="newman", random_state=seed, **options).fit_predict(ties)
        for seed in range(RUNS)
    ]
    scores = [get_modularity(ties, each) for each in runs]
    best = runs.pop(int(np.argmax(scores)))
    return best, float(max(scores)), float(np.mean([adjusted_rand_score(best, e) for e in runs]))
