"""The table of summarizers. Each only says what is worth covering: `choosing` does the rest."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from summarization.summarizers import subevents, worth
from summarization.summarizers.candidates import Candidate

OUTSIDE_RATIONALE = 0.3
SCC_WORDS, SCC_SUB_EVENTS = 0.5, 0.3  # the paper's lambdas for Hagupit and the Pakistan flood


class Objective(NamedTuple):
    concepts: Callable[[Candidate], Collection[str]]
    weights: dict[str, float]
    reward: Callable[[Candidate], float]


class Method(NamedTuple):
    title: str
    objective: Callable[[Sequence[Candidate]], Objective]  # from every post of the window
    drops_duplicates: bool = True
    parses: bool = False
    summary: str = ""


def rationale_coverage(posts: Sequence[Candidate]) -> Objective:
    """Rationale words and numerals, by the logarithm of their frequency (Nguyen, equation 4.4)."""
    frequency: defaultdict[str, float] = defaultdict(float)
    for post in posts:
        for term in post.rationale_terms:
            frequency[term] += post.weight * post.copies
    weights = {term: math.log1p(count) for term, count in frequency.items()}
    return Objective(lambda post: post.rationale_terms, weights, lambda post: post.weight)


def weighted_coverage(posts: Sequence[Candidate]) -> Objective:
    """All content words, those in rationales most, and a reward for each word of a weighty post.

    A reward per post, as in the papers, pays for being short. One per word does not. A word
    of a post of weight 1 earns what the window's average word covers.
    """
    frequency: defaultdict[str, float] = defaultdict(float)
    standing = {post: post.weight * worth.spread(post) for post in posts}
    for post, weight in standing.items():
        marked = post.rationale_terms
        for term in post.terms:
            frequency[term] += weight if term in marked else weight * OUTSIDE_RATIONALE
    weights = {term: math.log1p(count) for term, count in frequency.items()}
    total = math.fsum(weights[term] for post in posts for term in post.terms)
    per_word = total / sum(post.length for post in posts)
    return Objective(
        lambda post: post.terms, weights, lambda post: per_word * post.length * standing[post]
    )


def sub_event_coverage(posts: Sequence[Candidate]) -> Objective:
    """SCC (Rudra et al., equation 4). A post's weight stands for the importance of its class."""

    def concepts(post: Candidate) -> frozenset[str]:
        return post.terms.union(f"{pair.noun} {pair.verb}" for pair in post.pairs)

    copies: defaultdict[str, int] = defaultdict(int)
    texts: defaultdict[str, int] = defaultdict(int)
    importance: defaultdict[str, float] = defaultdict(float)
    for post in posts:
        for term in post.terms:
            copies[term] += post.copies
            texts[term] += 1
        for concept in concepts(post):
            importance[concept] = max(importance[concept], post.weight)
    tf_idf = {
        term: (1 + math.log(count)) * math.log1p(len(posts) / texts[term])
        for term, count in copies.items()
    }
    top = max(tf_idf.values(), default=1)
    scores = {term: SCC_WORDS * score / top for term, score in tf_idf.items()}
    for pair, sub_event in subevents.ranked(posts).items():
        scores[" ".join(pair)] = SCC_SUB_EVENTS * sub_event.weight
    weights = {concept: score * importance[concept] for concept, score in scores.items()}
    return Objective(concepts, weights, lambda post: (1 - SCC_WORDS - SCC_SUB_EVENTS) * post.weight)


METHODS = {
    "weighted": Method("Weighted coverage", weighted_coverage, summary="measures best"),
    "raclts": Method("RACLTS", rationale_coverage, summary="rationale words"),
    "ratsum": Method(
        "RATSUM", rationale_coverage, drops_duplicates=False, summary="the same, with rewordings"
    ),
    "scc": Method("SCC", sub_event_coverage, parses=True, summary="content words and sub-events"),
}
DEFAULT = "weighted"
