"""How much a post deserves a place in a briefing, and whether it can stand there by itself."""

import math
import re
from collections.abc import Mapping, Sequence

from summarization.summarizers.candidates import Candidate

CATCH_ALL_WEIGHT = 0.5
FEWEST_TERMS = 3
BY_TRUTH = {"verified": 2.0, "rumour": 0.5}
UNFIT = 0.5  # what is left of the weight of a post that jokes, is garbled, or only points to a page
URGENCY_POWER = 1.5
PER_DOUBLING, MOST_DOUBLINGS = 0.25, 3

_JOKING = re.compile(
    r"\b(?:lo+l|lmao|(?:ha){2,}h?|(?:he){2,}|yay|wtf)\b|[:;]-?[)dp](?:\s|$)|[😀-😎😛-😝🤣]"
)
_POINTING = re.compile(r"\b(?:list of|this link|read this|click|infographic|follow (?:me|us))\b")
# Control and private-use characters, and the marks of a text that was decoded wrongly.
_GARBLED = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]|\\[xu][\da-f]{2}|â€")
_CATCH_ALL = re.compile(r"(?:other|misc)", re.IGNORECASE)
_CUT_OFF = re.compile(r"(?:…|\.\.\.)[\s\W]*(?:via\W*)?(?:#\S+\s*)*(?:via\W*)?$")


def class_weight(name: str) -> float:
    """What a class weighs unless the reader says otherwise."""
    return CATCH_ALL_WEIGHT if _CATCH_ALL.match(name) else 1.0


def weight(scores: Mapping[int, float], class_weights: Mapping[int, float]) -> float:
    """From the probability of each class. A person's label is a probability of 1."""
    expected = sum(score * class_weights.get(each, 0) for each, score in scores.items())
    return min(expected / max(class_weights.values()), 1)


def urgency(priority: float | None) -> float:
    """1 for a high priority or an unknown one, more for a critical, and far less for a low one."""
    return 1 if priority is None else (max(priority, 0.1) / 0.75) ** URGENCY_POWER


def plainness(text: str) -> float:
    """Up to 1, for a post that reads as a report: plain words, and few hashtags."""
    lower = text.lower()
    unfit = _JOKING.search(lower) or _GARBLED.search(lower) or _POINTING.search(lower)
    hashtags = min(text.count("#") / (text.count(" ") + 1), 1)
    return (UNFIT if unfit else 1) * (1 - hashtags / 2)


def spread(post: Candidate) -> float:
    """From 1 up, for a post that people passed on. It is capped, because jokes travel too."""
    reposts = post.copies - 1 + post.text.startswith("RT @")
    return 1 + PER_DOUBLING * min(math.log2(1 + reposts), MOST_DOUBLINGS)


def judged(weight: float, truth: str) -> float:
    return weight * BY_TRUTH.get(truth, 1)


def fragments(posts: Sequence[Candidate]) -> set[Candidate]:
    """Those too short to say anything, or cut off at either end, as feeds and reposts do."""
    inside = set().union(*(each.tokens[1:] for each in posts))
    known = inside.union(each.tokens[0] for each in posts)
    # What is left of a word that lost its first letter, and is no word itself.
    stumps = {token[1:] for token in known if token[0].isalpha()} - inside

    def is_cut(post: Candidate) -> bool:
        if post.text.startswith("T @") or (post.text[0].islower() and post.tokens[0] in stumps):
            return True
        trails_off = "…" in post.text or "..." in post.text
        return trails_off and bool(_CUT_OFF.search(" ".join(post.tokens[-8:])))

    return {each for each in posts if len(each.terms) < FEWEST_TERMS or is_cut(each)}
