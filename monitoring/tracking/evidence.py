"""How likely a post is to be about the event, in log-odds: by the graphs, and by the encoder.

The weights were chosen on the development streams of benchmarks/tracking, starting from those of
a logistic regression. They are the same for every event.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from learning.interface import unit
from monitoring.tracking import deviations, seen
from monitoring.tracking.graph import Numbers, Terms
from monitoring.tracking.memory import Memory
from monitoring.tracking.seen import Seen

BEST_TERM, SECOND_TERM, OTHER_TERMS = 1.8, 0.7, 0.1
# A term that weighs less than FOREIGN belongs to another story, which fills the stream.
FOREIGN_TERMS, FOREIGN = 2, -3
BOTH_TESTS, SHARE, BIAS = 1.2, 0.9, -5.2
SIMILARITY, EVEN_SIMILARITY, NEAREST = 20, 0.345, 3

RARE = 0.003  # a share of the posts below which a term's absence from a graph says little
LEADING, KEYWORD = 0.05, 0.2  # the share of the event's posts that such a term is in
LONG = 4  # letters
# The event's share of the stream is held between these, so that neither verdict feeds on itself.
LEAST_SHARE, MOST_SHARE = 0.005, 0.8


class Graphed(NamedTuple):
    """A number for each post."""

    score: Numbers
    best_term: Numbers  # the weight of its most telling term
    relevance: Numbers
    ratio: Numbers


def by_graphs(posts: Sequence[Seen], memory: Memory) -> Graphed:
    terms = Terms([post.terms for post in posts])
    weights = _term_weights(terms, memory)
    _lend_to_hashtags(posts, weights, memory)
    # [posts, the longest post's terms], with zeros where a post has no more
    places = np.arange(len(weights)) - np.searchsorted(terms.owners, terms.owners)
    table = np.zeros((len(posts), places.max(initial=0) + 3))
    table[terms.owners, places] = weights
    table.sort(axis=1)

    relevance = memory.event.relevance(terms)
    ratio = relevance / (memory.background.relevance(terms, relevance > 0) + 1e-5)
    score = (
        BEST_TERM * table[:, -1]
        + SECOND_TERM * table[:, -2]
        + OTHER_TERMS * table[:, :-2].sum(axis=1)
        + FOREIGN_TERMS * (table - FOREIGN).clip(max=0).sum(axis=1)
        + BOTH_TESTS * deviations.passed(relevance, ratio, memory.relevance, memory.ratio)
        + SHARE * logit(np.clip(memory.share.mean, LEAST_SHARE, MOST_SHARE))
        + BIAS
    )
    return Graphed(score, table[:, -1], relevance, ratio)


def by_encoder(posts: Sequence[Seen], memory: Memory) -> Numbers:
    """What to add for the mean cosine with the event's nearest posts, seen from the background."""
    known = memory.seeds + memory.kept + memory.rescued * NEAREST
    centre = np.array(memory.centre, np.float32)
    new, old = (unit(seen.vectors(each) - centre) for each in (posts, known))
    nearest = np.sort(new @ old.T, axis=1)[:, -NEAREST:]
    return SIMILARITY * (nearest.mean(axis=1, dtype=float) - EVEN_SIMILARITY)


def leading_terms(memory: Memory) -> dict[str, float]:
    """With their weights. The first does most to tell the event from the background."""
    event = memory.event
    frequent = np.flatnonzero(event.holders >= max(LEADING * len(event.posts), 2))
    names = [event.names[node] for node in frequent]
    weights = _term_weights(Terms([names]), memory)
    order = np.argsort(-weights * event.importance[frequent], kind="stable")
    return {names[index]: float(weights[index]) for index in order if weights[index] > 0}


def keywords(memory: Memory) -> list[str]:
    """The terms that many of the event's posts have, but not the short ones.

    In a language other than English, those are mostly words such as "de" and "la".
    """
    shares = {name: memory.event.share(name) for name in leading_terms(memory) if len(name) >= LONG}
    least = min(KEYWORD, max(shares.values(), default=0))
    return [name for name, share in shares.items() if share >= least]


def _term_weights(terms: Terms, memory: Memory) -> Numbers:
    """For each term, the logarithm of how much more important it is to the event than otherwise."""
    own = memory.importance[memory.event.nodes(terms)]
    usual = memory.background.importance[memory.background.nodes(terms)]
    return np.log((own + RARE) / (usual + RARE))


def _lend_to_hashtags(posts: Sequence[Seen], weights: Numbers, memory: Memory) -> None:
    """#PrayForOrlo is as telling as "Orlo", from its first use."""
    leading = [pair for pair in leading_terms(memory).items() if len(pair[0]) >= LONG]
    start = 0
    for post in posts:
        for tag in post.tags:
            if lent := [weight for name, weight in leading if name in tag]:
                at = start + post.terms.index(tag)
                weights[at] = max(weights[at], *lent)
        start += len(post.terms)
