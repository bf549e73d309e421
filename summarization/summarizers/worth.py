"""How much a post deserves a place in a briefing, and whether it can stand there by itself."""

import re
from collections.abc import Mapping

from summarization.summarizers.candidates import Candidate

CATCH_ALL_WEIGHT = 0.5
FEWEST_TERMS = 3
BY_TRUTH = {"verified": 2.0, "rumour": 0.5}

_CATCH_ALL = re.compile(r"(?:other|misc)", re.IGNORECASE)
_CUT_OFF = re.compile(r"(?:…|\.\.\.)[\s\W]*(?:via\W*)?(?:#\S+\s*)*(?:via\W*)?$")


def class_weight(name: str) -> float:
    """What a class weighs unless the reader says otherwise."""
    return CATCH_ALL_WEIGHT if _CATCH_ALL.match(name) else 1.0


def weight(scores: Mapping[int, float], class_weights: Mapping[int, float]) -> float:
    """From the probability of each class. A person's label is a probability of 1."""
    expected = sum(score * class_weights.get(each, 0) for each, score in scores.items())
    return min(expected / max(class_weights.values()), 1)


def judged(weight: float, truth: str) -> float:
    return weight * BY_TRUTH.get(truth, 1)


def is_fragment(post: Candidate) -> bool:
    """Cut off in mid-sentence, as feeds and reposts do, or too short to say anything."""
    return len(post.terms) < FEWEST_TERMS or bool(_CUT_OFF.search(" ".join(post.tokens[-8:])))
