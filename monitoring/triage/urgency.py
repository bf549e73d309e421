"""How urgent a post is, from 0 to 1, and what that is worth once the post has aged."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from annotation import priorities

HALF_LIFE = 12  # hours
# Where priorities are wanted but not yet learned, an actionable class is not enough for "high".
ACTIONABLE_ALONE = 0.6


@dataclass(frozen=True)
class Scale:
    """What a project measures urgency by."""

    priorities: bool
    multi_label: bool
    actionable: frozenset[int]  # class ids
    irrelevant: int | None

    def urgency(
        self,
        given_priority: str | None,
        given_classes: Collection[int] | None,
        model_priority: float | None,
        model_scores: Mapping[str, float] | None,
    ) -> float:
        """What people said stands over what the model says."""
        if self.priorities and given_priority:
            return priorities.SCORES[given_priority]
        if given_classes and set(given_classes) == {self.irrelevant}:
            return 0
        if self.priorities and model_priority is not None:
            return model_priority
        if given_classes:
            chance = float(not self.actionable.isdisjoint(given_classes))
        else:
            chances = [(model_scores or {}).get(str(pk), 0) for pk in self.actionable]
            chance = priorities.chance_of_any(chances, self.multi_label)
        return chance * ACTIONABLE_ALONE if self.priorities else chance


def worth(urgency: float, hours_old: float) -> float:
    """The gain of that urgency, halved with age.

    It is a logarithm, so that the posts of an event long past still differ. As every post fades
    at the same rate, the order of two posts never changes while a person reads them.
    """
    return math.log2(max(priorities.gain(urgency), 1e-9)) - hours_old / HALF_LIFE
