"""From the tagger's figures for each word to a rationale."""

import numpy as np
from scipy.special import expit, softmax

from learning.interface import Floats


def chances(tags: Floats, edges: Floats) -> Floats:
    """Each word's chance of being in the rationale, from [..., words] and [..., words, 2] logits.

    It takes both the word's own tag, and its lying between the rationale's first and last word.
    The edges are the surer about where a run stops, and the tags about gaps inside it.
    """
    first, last = np.moveaxis(softmax(edges.astype(float), axis=-2), -1, 0)
    begun, unended = first.cumsum(axis=-1), last[..., ::-1].cumsum(axis=-1)[..., ::-1]
    between = begun * unended / (begun * last).sum(axis=-1, keepdims=True).clip(1e-300)
    return np.sqrt(expit(tags) * between).astype(np.float32)


def standing_out(attention: Floats) -> Floats:
    """Chances from the attention alone, which is nearly even when no rationale has shaped it."""
    return ((attention - attention.min() + 1e-9) / (np.ptp(attention) + 1e-9)) ** 2


def likeliest(chances: Floats) -> tuple[int, ...]:
    """The words with the best expected F1, given each one's chance of being in the rationale."""
    order = np.argsort(-chances, kind="stable")
    expected = np.cumsum(chances[order]) / (np.arange(1, len(order) + 1) + chances.sum())
    return tuple(sorted(order[: expected.argmax() + 1].tolist()))
