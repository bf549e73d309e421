"""The event's leading terms, as people wrote them."""

import string
from collections import Counter, defaultdict
from typing import NamedTuple

from monitoring.tracking import evidence
from monitoring.tracking.memory import Memory
from summarization.summarizers import terms

MOST_SHOWN = 20
_AROUND = string.punctuation.replace("#", "") + "“”‘’…¿¡"


class Term(NamedTuple):
    term: str
    event_share: float  # of the posts in the event's graph that have it
    background_share: float
    new: bool  # no seed has it


def shown(memory: Memory) -> list[Term]:
    names = list(evidence.leading_terms(memory))[:MOST_SHOWN]
    posts = memory.seeds + memory.rescued + memory.kept
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for token, count in Counter(token for post in posts for token in post.tokens).items():
        if len(found := terms.in_token(token)) == 1 and found[0] in names:
            spellings[found[0]][token.strip(_AROUND)] += count
    seeded = {term for post in memory.seeds for term in post.terms}
    return [
        Term(
            max(spellings[name], key=spellings[name].__getitem__, default=name),
            memory.event.share(name),
            memory.background.share(name),
            name not in seeded,
        )
        for name in names
    ]
