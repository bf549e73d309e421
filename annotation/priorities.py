"""How urgent a post is: in words for people, and from 0 to 1 for models (Zhou et al., 2019)."""

from collections.abc import Iterable

SCORES = {"irrelevant": 0.0, "low": 0.25, "medium": 0.5, "high": 0.75, "critical": 1.0}


def nearest(score: float) -> str:
    return min(SCORES, key=lambda name: abs(SCORES[name] - score))


def chance_of_any(chances: Iterable[float], multi_label: bool) -> float:
    """Of the actionable classes' probabilities. It stands in where there is no priority.

    Classes that exclude each other add up. Those that don't tend to come together, so the
    likeliest speaks for them all.
    """
    return max(chances, default=0) if multi_label else min(sum(chances), 1)


def gain(score: float) -> float:
    """What TREC Incident Streams gives for finding a post: 1, 3, 7 or 15, from low to critical."""
    return 2 ** (4 * score) - 1
