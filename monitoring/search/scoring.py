"""How well a post's vector answers what was asked.

The six similarities are those of CLiQS-CM: Vitiugin, 2023, section 5.3.2. The weights were set on
the English events of CrisisLexT26.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learning.interface import Floats, unit

CHATTER_WEIGHT = 0.3
FEEDBACK_POSTS, FEEDBACK_WEIGHT = 10, 0.3


@dataclass(frozen=True)
class Probe:
    groups: Sequence[Floats]  # unit vectors: of keywords, templates and examples, or of one text
    chatter: Floats | None = None  # a post loses for being like any of these
    feedback: bool = False  # a post gains for being like the best ones

    @property
    def direction(self) -> Floats:
        """The one vector that comes nearest to standing for it."""
        towards = np.mean([group.mean(axis=0) for group in self.groups], axis=0)
        if self.chatter is not None:
            towards -= 2 / 3 * CHATTER_WEIGHT * self.chatter.mean(axis=0)
        return unit(towards)

    def scores(self, posts: Floats, prior: Floats) -> Floats:
        """`prior` is what else speaks for or against each post, in units of a cosine."""
        scores = similarities(posts, self.groups).mean(axis=1) + prior
        if self.chatter is not None:
            scores -= CHATTER_WEIGHT * (posts @ self.chatter.T).max(axis=1)
        if self.feedback and len(posts) > 2 * FEEDBACK_POSTS:
            leading = posts[np.argsort(-scores)[:FEEDBACK_POSTS]]
            scores += FEEDBACK_WEIGHT * posts @ centroid([leading])
        return scores


def similarities(posts: Floats, groups: Sequence[Floats]) -> Floats:
    """[posts, 2 x groups]: the mean and the greatest cosine with each group."""
    cosines = (posts @ group.T for group in groups)
    return np.column_stack([part for each in cosines for part in (each.mean(1), each.max(1))])


def centroid(groups: Sequence[Floats]) -> Floats:
    return unit(np.sum([group.mean(axis=0) for group in groups], axis=0))


def seeks_chatter(asked: Floats, chatter: Floats, topics: Floats) -> bool:
    """Someone may well be looking for prayers, or for anger at the authorities."""
    return bool((chatter @ asked).max() > (topics @ asked).max())
