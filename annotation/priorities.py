"""How urgent a post is: in words for people, and from 0 to 1 for models (Zhou et al., 2019)."""

SCORES = {"irrelevant": 0.0, "low": 0.25, "medium": 0.5, "high": 0.75, "critical": 1.0}


def nearest(score: float) -> str:
    return min(SCORES, key=lambda name: abs(SCORES[name] - score))
