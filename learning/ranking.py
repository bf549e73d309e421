"""LambdaMART over a model's readings and what it can't see of a post (Vitiugin, 2023, 6.5.5)."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

FEWEST_POSTS = 50
_LIST = 100  # posts are ranked in random lists of this many, as a project is one long query
_SHUFFLES = 5
_SETTINGS = {
    "objective": "lambdarank",
    "num_leaves": 4,
    "learning_rate": 0.05,
    "min_data_in_leaf": 10 * _SHUFFLES,
    "feature_fraction": 0.7,
    "deterministic": True,
    "num_threads": 1,
    "verbosity": -1,
}
_TREES = 80


class Seen(NamedTuple):
    """A post, with what the live model made of it."""

    urgency: float
    scores: Sequence[float]
    text: str
    metadata: Mapping[str, Any]


def fit(posts: Sequence[Seen], grades: Sequence[int]) -> str | None:
    """The trees as text, from posts that the model never trained on. None if they are too few.

    A grade runs from 0 to 4, and is worth 2 to its power, less 1.
    """
    if len(posts) < FEWEST_POSTS or len(set(grades)) < 2:
        return None
    import lightgbm

    random = np.random.default_rng(0)
    orders = [random.permutation(len(posts)) for _ in range(_SHUFFLES)]
    lists = [own for order in orders for own in np.array_split(order, -(-len(posts) // _LIST))]
    rows, features = np.concatenate(lists), _features(posts)
    lessons = lightgbm.Dataset(features[rows], np.array(grades)[rows], group=list(map(len, lists)))
    # More urgency by the model never counts against a post.
    rising = [1] + [0] * (features.shape[1] - 1)
    return lightgbm.train(
        _SETTINGS | {"monotone_constraints": rising}, lessons, _TREES
    ).model_to_string()


def reordered(trees: str, posts: Sequence[Seen]) -> list[float]:
    """The posts' own urgencies, dealt out again in the trees' order."""
    if not posts:
        return []
    import lightgbm

    urgencies = np.array([post.urgency for post in posts])
    worths = lightgbm.Booster(model_str=trees).predict(_features(posts), num_threads=1)
    dealt = np.empty(len(posts))
    dealt[np.lexsort([urgencies, np.asarray(worths)])] = np.sort(urgencies)
    return dealt.tolist()


def _features(posts: Sequence[Seen]) -> NDArray[np.float64]:
    """The metadata is that of Zhou et al. (2019), 3.1, as far as files and sources bring it."""
    return np.array(
        [
            [
                post.urgency,
                *post.scores,
                *(_number(post.metadata.get(name)) for name in ("followers", "verified")),
                *(post.text.count(mark) for mark in ("http", "#", "@", "?", "!")),
                post.text.startswith("RT @"),
                len(post.text),
                sum(map(str.isupper, post.text)) / (len(post.text) or 1),
                sum(map(str.isdigit, post.text)),
            ]
            for post in posts
        ],
        float,
    )


def _number(value: Any) -> float:
    """Spreadsheets give numbers and truth values as text. NaN is unknown."""
    try:
        return float({"true": 1, "false": 0}.get(str(value).lower(), value))
    except (TypeError, ValueError, OverflowError):
        return math.nan
