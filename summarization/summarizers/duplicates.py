"""Near-duplicate removal in time order (RACLTS: Nguyen, 2024, section 5.3.2)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from learning.interface import Embed
from summarization.summarizers import graphs, terms
from summarization.summarizers.candidates import Candidate
from summarization.summarizers.names import Names

SHARED_TERMS = 0.6
SAME_MEANING = 0.75  # of the way from what unrelated posts have in common to being one post

# One encoder gives unrelated posts a cosine of 0.1 and another of 0.8. These find out which.
_UNRELATED = [
    tuple(text.split())
    for text in (
        "the bridge on the coast road has collapsed",
        "volunteers are handing out rice and blankets at the school",
        "death toll rises as rescuers search the rubble",
        "strong winds and heavy rain are expected tonight",
        "thousands of families have left their homes",
        "flights cancelled and the airport closed until further notice",
    )
]

_DENIALS = frozenset({"no", "not", "never", "false", "fake", "hoax", "untrue", "rumour", "rumor"})


def alike(posts: Sequence[Candidate], embed: Embed | None) -> NDArray[np.bool_]:
    """[posts, posts]: whether two are mostly the same terms, or close in meaning."""
    holds, _ = graphs.incidence([each.terms for each in posts])
    shared = (holds @ holds.T).toarray()
    sizes = shared.diagonal()
    close = 2 * shared >= SHARED_TERMS * np.add.outer(sizes, sizes)
    if embed:
        vectors = embed([each.tokens for each in posts] + _UNRELATED)
        own, unrelated = np.split(vectors, [len(posts)])
        usual = (unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)].mean()
        close |= own @ own.T >= usual + SAME_MEANING * (1 - usual)
    return close


def originals(posts: Sequence[Candidate], names: Names, embed: Embed | None = None) -> list[int]:
    """For each post, the position of the one that stands for it, which may be itself.

    A post gives way to an earlier one that is alike and has all of its numbers and names. An
    earlier one gives way to a later one that adds a number or a place. Pinned, barred and shown
    posts are taken first and give way to none, so that they stand for their rewordings.
    """
    if not posts:
        return []
    close = alike(posts, embed)
    facts = [names.in_terms(each.terms) for each in posts]
    denies = [_denies(each) for each in posts]
    fixed = [each.pinned or each.barred or each.shown for each in posts]
    stands_for = np.arange(len(posts))
    kept = np.zeros(len(posts), bool)
    for at in sorted(range(len(posts)), key=lambda at: (not fixed[at], posts[at].order)):
        near = [other for other in np.flatnonzero(close[at] & kept) if denies[other] == denies[at]]
        original = next((other for other in near if facts[at] <= facts[other]), None)
        if original is not None and not fixed[at]:
            stands_for[at] = original
            continue
        kept[at] = True
        for other in near:
            added = facts[at] - facts[other]
            telling = any(terms.is_numeral(term) or term in names.places for term in added)
            if telling and facts[other] < facts[at] and not fixed[other]:
                kept[other] = False
                stands_for[stands_for == other] = at
    return stands_for.tolist()


def _denies(post: Candidate) -> bool:
    """A denial has nearly all the words of what it denies."""
    tokens = (token.strip(".,:;!?#") for token in post.tokens)
    return any(token in _DENIALS or token.endswith(("n't", "n’t")) for token in tokens)
