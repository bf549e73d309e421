"""Inc: what happened in each step of time, from the posts alone (Nguyen, 2024, section 3.3)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta, tzinfo
from itertools import count
from typing import NamedTuple

import numpy as np

from learning.interface import Embed
from summarization.summarizers import choosing, graphs, methods, terms, worth
from summarization.summarizers.candidates import Candidate
from summarization.summarizers.methods import Method, Objective
from summarization.summarizers.names import Names
from summarization.summarizers.termgraph import TermGraph

WORDS_PER_STEP = 60
MOST_STEPS = 24
STEPS_IN_WINDOW = 2
POSTS_PER_SUB_EVENT = 50  # n
FEWEST_TERMS = 7  # d
MOST_OVERLAP = 0.3  # delta

_MINUTES = (5, 10, 15, 30, 60, 120, 180, 240, 360, 480, 720)


class Step(NamedTuple):
    start: datetime
    end: datetime
    posts: int
    choice: choosing.Choice


def write(
    posts: Sequence[Candidate], limit: int, zone: tzinfo, names: Names, embed: Embed | None = None
) -> Iterator[Step]:
    """The steps that have posts, in order. They share `limit`. Every post must have a time."""
    barred = [each for each in posts if each.barred]
    earlier = [each for each in posts if each.shown]
    posts = [each for each in posts if not each.barred and (not each.old or each.pinned)]
    if not posts:
        return
    times = [each.time.astimezone(zone) for each in posts if each.time]
    origin, length = _grid(times, min(max(limit // WORDS_PER_STEP, 1), MOST_STEPS))
    by_step: defaultdict[int, list[int]] = defaultdict(list)
    for at, time in enumerate(times):
        by_step[(time - origin) // length].append(at)

    holds, vocabulary = graphs.incidence([each.terms for each in posts])
    number = {term: index for index, term in enumerate(vocabulary)}
    graph = TermGraph(len(vocabulary), STEPS_IN_WINDOW)
    for done, step in enumerate(sorted(by_step)):
        own = [posts[at] for at in by_step[step]]
        if step - 1 not in by_step:
            graph.advance([])
        graph.advance([[number[term] for term in _in_order(each)] for each in own])
        window = [at for back in range(STEPS_IN_WINDOW) for at in by_step.get(step - back, ())]
        sub_events = [vocabulary[term] for term in graph.sub_events(holds[window])]
        step_holds = holds[by_step[step]]
        mean_ranks = step_holds @ graph.ranks / step_holds.sum(axis=1).clip(1)
        standing = [each.weight * worth.spread(each) for each in own]
        ranked = [own[at] for at in np.argsort(-mean_ranks * standing, kind="stable")]

        room = limit // (len(by_step) - done)
        candidates = _representatives(ranked, sub_events, room)
        choice = choosing.choose(
            candidates + barred + earlier, room, Method("Inc", _objective), names, embed
        )
        limit -= sum(line.post.length for line in choice.lines)
        earlier += [line.post.as_shown() for line in choice.lines]
        start = origin + step * length
        yield Step(start, start + length, sum(each.copies for each in own), choice)


def _grid(times: Sequence[datetime], most: int) -> tuple[datetime, timedelta]:
    """A midnight, and the shortest round step from it that spreads the times over `most` steps."""
    origin = min(times).replace(hour=0, minute=0, second=0, microsecond=0)
    minutes = (timedelta(minutes=each) for each in _MINUTES)
    days = (timedelta(days=2**power) for power in count())
    return origin, next(
        length
        for lengths in (minutes, days)
        for length in lengths
        if len({(time - origin) // length for time in times}) <= most
    )


def _in_order(post: Candidate) -> Iterator[str]:
    return (term for token in post.tokens for term in terms.in_token(token))


def _representatives(
    ranked: Sequence[Candidate], sub_events: Sequence[str], room: int
) -> list[Candidate]:
    """Algorithm 4: each sub-event's best-ranked posts that are long enough and differ."""
    found = dict.fromkeys(each for each in ranked if each.pinned)
    for term in sub_events:
        own: list[Candidate] = []
        for post in ranked:
            if len(own) == POSTS_PER_SUB_EVENT:
                break
            if term in post.terms and len(post.terms) >= FEWEST_TERMS:
                overlaps = (len(post.terms & o.terms) / len(post.terms | o.terms) for o in own)
                if all(overlap < MOST_OVERLAP for overlap in overlaps):
                    own.append(post)
        found.update(dict.fromkeys(own))
    # In an event's first minutes there are too few posts to be that choosy.
    if sum(each.length for each in found) < 3 * room:
        found.update(dict.fromkeys(ranked[:POSTS_PER_SUB_EVENT]))
    return list(found)


def _objective(posts: Sequence[Candidate]) -> Objective:
    """The posts that LexRank puts first, but with their terms counted once, as they are alike."""
    ranks = graphs.lexrank([each.terms for each in posts]) * len(posts)
    central = dict(zip(posts, ranks.tolist(), strict=True))
    objective = methods.weighted_coverage(posts)
    return objective._replace(reward=lambda post: central[post] * objective.reward(post))
