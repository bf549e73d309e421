"""From a window's posts to the few that a briefing shows, by any method."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jobs.problem import Problem
from learning.interface import Embed
from summarization.summarizers import coverage, duplicates, figures, worth
from summarization.summarizers.candidates import Candidate
from summarization.summarizers.coverage import Coverage, Quota
from summarization.summarizers.methods import Method, Objective
from summarization.summarizers.names import Names

# Only the most promising posts are compared with each other, so only they need a vector.
COMPARED_PER_SOLVED = 2
MOST_COMPARISONS = 8
SEEN_BEFORE = 0.3  # what is left of a concept's weight once the reader has had it


class Chosen(NamedTuple):
    post: Candidate
    series: Sequence[figures.Series] = ()  # the totals of which it has the latest


@dataclass
class Choice:
    lines: list[Chosen] = field(default_factory=list)  # in time order
    gap: float = 0
    notes: list[str] = field(default_factory=list)


def choose(
    posts: Sequence[Candidate],
    limit: int,
    method: Method,
    names: Names,
    embed: Embed | None = None,
    classes: Collection[int] = (),
    minimum: int = 0,
) -> Choice:
    """At most `limit` words of posts, with `minimum` of each of `classes` that has as many."""
    choice = Choice()
    standing = [each for each in posts if not each.barred and each.tokens]
    fresh = [each for each in standing if not each.old or each.pinned]
    if not fresh:
        return choice
    pinned = _pins_that_fit(fresh, limit, choice.notes)
    room = limit - sum(each.length for each in pinned)

    leading: defaultdict[Candidate, list[figures.Series]] = defaultdict(list)
    outdated: set[Candidate] = set()
    for series in figures.conflicts(standing, names):
        outdated.update(series.echoes, *series.reports.values())
        for post in series.reports[series.latest]:
            leading[post].append(series)
    current = [each for each in fresh if each in leading or each not in outdated]
    free = [each for each in current if not each.pinned and each.length <= room]
    free = _without_fragments(free, leading, room)

    if free:
        objective = _with_totals(method.objective(fresh), leading)
        fixed = pinned + [each for each in posts if each.barred or each.shown]
        have = Counter(each for post in pinned for each in post.classes)
        wanted = {each: minimum - have[each] for each in classes if minimum > have[each]}
        try:
            free, choice.gap = _best(free, fixed, objective, room, wanted, method, names, embed)
        except coverage.QuotasDoNotFit:
            raise Problem(
                f"{limit} words can’t hold {minimum} of the posts of every class. "
                "Allow more words, lower the minimum, or leave out a class."
            ) from None
    elif not pinned and (lengths := [each.length for each in current if not each.pinned]):
        choice.notes.append(
            f"No post fits: the shortest has {min(lengths)} words, and the limit is {limit}."
        )
    ordered = sorted(pinned + free, key=lambda post: post.order)
    choice.lines = [Chosen(post, leading.get(post, ())) for post in ordered]
    return choice


def _pins_that_fit(posts: Sequence[Candidate], limit: int, notes: list[str]) -> list[Candidate]:
    pinned = sorted((each for each in posts if each.pinned), key=lambda post: post.order)
    fitting = []
    for post in reversed(pinned):
        if post.length <= limit:
            fitting.append(post)
            limit -= post.length
    if len(fitting) < len(pinned):
        notes.append(f"Only {len(fitting)} of {len(pinned)} pinned posts fit. Allow more words.")
    return fitting


def _without_fragments(
    posts: list[Candidate], leading: dict[Candidate, list[figures.Series]], room: int
) -> list[Candidate]:
    """A fragment stays if it alone has the latest total, or if the rest can't fill the room."""
    whole = set(posts) - worth.fragments(posts)
    if sum(each.length for each in whole) < room:
        return posts
    told = {series.key for post in whole for series in leading.get(post, ())}
    return [
        post
        for post in posts
        if post in whole or any(series.key not in told for series in leading.get(post, ()))
    ]


def _with_totals(objective: Objective, leading: dict[Candidate, list[figures.Series]]) -> Objective:
    """A total's latest value has had no time to spread, so it is made the weightiest concept."""
    totals = {post: {series.key for series in own} for post, own in leading.items()}
    top = max(objective.weights.values(), default=1)
    return objective._replace(
        concepts=lambda post: (
            totals[post].union(objective.concepts(post))
            if post in totals
            else objective.concepts(post)
        ),
        weights=objective.weights | dict.fromkeys(set().union(*totals.values()), top),
    )


def _best(
    posts: list[Candidate],
    fixed: list[Candidate],
    objective: Objective,
    limit: int,
    minimums: dict[int, int],
    method: Method,
    names: Names,
    embed: Embed | None,
) -> tuple[list[Candidate], float]:
    lengths, rewards = [each.length for each in posts], list(map(objective.reward, posts))
    concepts = list(map(objective.concepts, posts))
    model = Coverage.of(lengths, rewards, concepts, objective.weights, limit)
    said = {concept: SEEN_BEFORE for p in fixed if p.shown for concept in objective.concepts(p)}
    said |= {concept: 0 for post in fixed if post.pinned for concept in objective.concepts(post)}
    model, allowed = model.discounted(said), np.ones(len(posts), bool)
    for _ in range(MOST_COMPARISONS if method.drops_duplicates or fixed else 0):
        model = _with_quotas(model, posts, minimums, np.ones(len(posts), bool))
        compared = model.shortlist(model.ranked(), COMPARED_PER_SOLVED)
        originals = duplicates.originals(fixed + [posts[at] for at in compared], names, embed)
        stands_for = np.array(originals[len(fixed) :]) - len(fixed)
        others = stands_for != np.arange(len(compared))
        dropped = compared[others if method.drops_duplicates else stands_for < 0]
        left = np.delete(np.arange(len(posts)), dropped)
        model, posts = model.among(left), [posts[at] for at in left]
        allowed = np.isin(left, compared)
        # One headline in a hundred wordings can crowd out all else, so look again behind it.
        if allowed.all() or allowed.sum() * COMPARED_PER_SOLVED >= len(compared):
            break
    solution = coverage.solve(_with_quotas(model, posts, minimums, allowed), allowed)
    return [posts[at] for at in solution.chosen], solution.gap


def _with_quotas(
    model: Coverage,
    posts: Sequence[Candidate],
    minimums: dict[int, int],
    allowed: NDArray[np.bool_],
) -> Coverage:
    """A class that has fewer posts than its minimum gives those it has."""
    quotas = []
    for post_class, minimum in minimums.items():
        members = np.array([post_class in post.classes for post in posts], bool)
        quotas.append(Quota(members, min(minimum, int((members & allowed).sum()))))
    return replace(model, quotas=quotas)
