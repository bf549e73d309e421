"""Keyword filters, and the paper's method alone. Each says which of a stream's posts it keeps."""

import random
from collections import Counter, deque
from collections.abc import Sequence
from datetime import datetime
from itertools import chain, groupby

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.tracking.streams import Stream
from monitoring.tracking import deviations, posts
from monitoring.tracking.deviations import Spread
from monitoring.tracking.graph import Numbers, TermGraph, Terms
from monitoring.tracking.tracker import STEP

KEYWORD_SHARE = 0.2
HINDSIGHT_KEYWORDS = 5
STEP_SECONDS, STEPS, SAMPLED = 1800, 12, 0.1


def keywords(stream: Stream) -> Sequence[bool]:
    """Any term that a fifth of the seeds have, also inside a longer one."""
    counts = Counter(chain.from_iterable(_terms(stream.seeds)))
    chosen = [term for term, count in counts.items() if count >= KEYWORD_SHARE * len(stream.seeds)]
    return [any(_holds(post, term) for term in chosen) for post in _terms(stream.texts)]


def keywords_in_hindsight(stream: Stream) -> Sequence[bool]:
    """Five terms, picked one by one for their F1 on the stream's own labels."""
    every = _terms(stream.texts)
    own = (post for post, on_topic in zip(every, stream.on_topic, strict=True) if on_topic)
    common = Counter(chain.from_iterable(own)).most_common(40)
    matches = [np.array([_holds(post, term) for post in every]) for term, _ in common]
    kept = np.zeros(len(every), bool)
    for _ in range(HINDSIGHT_KEYWORDS):
        options = [kept, *(kept | match for match in matches)]
        kept = max(options, key=lambda option: f1_score(stream.on_topic, option))
    return kept.tolist()


def paper(stream: Stream) -> Sequence[bool]:
    """Figure 3.1 of the thesis with its settings, which are for five million posts a day."""
    times = (datetime.fromisoformat(post["created_at"]).timestamp() for post in stream.posts)
    return _paper(stream, [int(time // STEP_SECONDS) for time in times], SAMPLED, 0)


def paper_scaled(stream: Stream) -> Sequence[bool]:
    """For a thin stream: steps of 200 posts, all rejected posts as the background, and no
    rejection for sharing no edge with it."""
    return _paper(stream, [place // STEP for place in range(len(stream.posts))], 1, 1e-4)


def _paper(stream: Stream, steps: Sequence[int], sampled: float, floor: float) -> list[bool]:
    every, seeds, draw = _terms(stream.texts), _terms(stream.seeds), random.Random(0)
    # The streams have nothing from before the seeds, so their first posts stand in for that.
    first = every[:STEP]
    relevant, others = deque([seeds], STEPS), deque([first], STEPS)
    event, background = TermGraph(seeds), TermGraph(first)

    def measured(some: Sequence[tuple[str, ...]]) -> tuple[Numbers, Numbers]:
        terms = Terms(some)
        near, far = event.relevance(terms), background.relevance(terms) + floor
        return near, np.divide(near, far, out=np.full(len(some), np.nan), where=far > 0)

    of_event = Spread().including(measured(seeds)[0])
    ratios = measured(first if floor else seeds + first)[1]
    of_all = Spread().including(ratios[~np.isnan(ratios)])
    kept: list[bool] = []
    for _, members in groupby(zip(steps, every, strict=True), key=lambda pair: pair[0]):
        step = [post for _, post in members]
        relevance, ratios = measured(step)
        passed = deviations.passed(relevance, ratios, of_event, of_all)
        kept += passed.tolist()
        of_event = of_event.including(relevance[passed])
        of_all = of_all.including(ratios[~np.isnan(ratios)])
        verdicts = list(zip(step, passed, strict=True))
        relevant.append([post for post, keep in verdicts if keep])
        others.append([post for post, keep in verdicts if not keep and draw.random() < sampled])
        event, background = (TermGraph(list(chain(*each))) for each in (relevant, others))
    return kept


def _terms(texts: Sequence[str]) -> list[tuple[str, ...]]:
    return [posts.read(text).terms for text in texts]


def _holds(post: tuple[str, ...], keyword: str) -> bool:
    return keyword in (" ".join(post) if len(keyword) > 3 else post)
