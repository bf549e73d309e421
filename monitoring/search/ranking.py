"""The best texts for a probe among some posts: a shortlist by sketches, then exact scores."""

from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from django.db.models import Min, QuerySet

from annotation import bulk, reposts, search
from annotation.models import Post
from learning.interface import Floats
from monitoring.search.index import Index
from monitoring.search.scoring import Probe
from monitoring.search.sketches import Ids

SHORTLIST = 1500
QUESTION_SHORTLIST = 5000  # as one direction stands less well for many vectors
MOST_LISTED = 30_000  # posts that pass a filter
WIDE = 6000  # texts that are tried against a filter that more posts pass

Prior = Callable[[Sequence[int]], Floats]
"""What to add to the scores of these wordings. Minus infinity leaves one out."""


class Hit(NamedTuple):
    wording: int
    post: int  # its first that passes the filter
    reposts: int
    score: float


def best(
    index: Index,
    probe: Probe | None,
    posts: QuerySet[Post] | None,
    top: int,
    bonuses: Mapping[int, float] | None = None,
    prior: Prior | None = None,
    all_match: bool = False,
) -> list[Hit]:
    """Without a vector, a text is found only by a bonus, or if `all_match` that are in `posts`."""
    rows = [] if posts is None else list(posts.values_list("wording", "pk")[:MOST_LISTED])
    listed = dict(sorted(rows, key=itemgetter(1), reverse=True))
    bonuses = {**dict.fromkeys(listed if all_match else (), 0.0), **(bonuses or {})}
    ids, rough = _estimates(index, probe, bonuses)
    if posts is not None:
        if len(rows) == MOST_LISTED:
            listed |= _first_posts_among(posts, _leading(ids, rough, WIDE))
        passing = np.isin(ids, np.fromiter(listed, np.int64))
        ids, rough = ids[passing], rough[passing]
    size = QUESTION_SHORTLIST if probe and probe.feedback else SHORTLIST
    shortlist = _leading(ids, rough, max(size, 2 * top))

    scores = {pk: bonuses[pk] for pk in shortlist if pk in bonuses}
    read, matrix = index.vectors(shortlist if probe else [])
    if probe and (wordings := read.tolist()):
        known = prior(wordings) if prior else np.array([scores.get(pk, 0) for pk in wordings])
        scores |= zip(wordings, probe.scores(matrix, known).tolist(), strict=True)
    ranked = sorted(scores, key=lambda pk: (scores[pk], pk), reverse=True)[:top]
    groups = reposts.groups(index.project, ranked)
    return [
        Hit(pk, listed.get(pk, groups[pk].first), groups[pk].posts - 1, round(scores[pk], 4))
        for pk in ranked
        if pk in groups and np.isfinite(scores[pk])
    ]


def _estimates(
    index: Index, probe: Probe | None, bonuses: Mapping[int, float]
) -> tuple[Ids, Floats]:
    favoured = np.array(sorted(bonuses), np.int64)
    added = np.array([bonuses[pk] for pk in favoured.tolist()], np.float32)
    if not probe:
        return favoured, added
    ids, rough = index.estimates(probe.direction)
    at = np.flatnonzero(np.isin(ids, favoured))
    rough[at] += added[np.searchsorted(favoured, ids[at])]
    unread = ~np.isin(favoured, ids[at])
    return np.concatenate([ids, favoured[unread]]), np.concatenate([rough, added[unread]])


def _leading(ids: Ids, scores: Floats, count: int) -> list[int]:
    return (ids if len(ids) <= count else ids[np.argpartition(scores, -count)[-count:]]).tolist()


def _first_posts_among(posts: QuerySet[Post], wording_ids: list[int]) -> dict[int, int]:
    passing = search.each_tried(posts).filter(wording__in=bulk.among(wording_ids))
    return dict(passing.values_list("wording").annotate(Min("pk")))
