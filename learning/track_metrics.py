"""The measures of the TREC Incident Streams track (McCreadie, Buntain and Soboroff, 2019)."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from annotation import priorities
from learning.calibration import indicators
from learning.interface import ClassInfo, Example, Reading

ALERT = 0.7
_Judged = tuple[Example, Reading]


@dataclass(frozen=True)
class TriageScores:
    """A figure is None if the posts or the model lack what it needs."""

    f1_all: float  # over all the classes, with 0 for one that no post has
    f1_actionable: float | None
    weighted_f1: float  # each class by its number of posts
    ndcg_at_10: float | None
    ndcg_at_100: float | None
    priority_error: float | None
    actionable_priority_error: float | None
    alert_worth: float | None  # accumulated, from -1 to 1
    high_priority_alert_worth: float | None


def evaluate(
    examples: Sequence[Example],
    readings: Sequence[Reading],
    classes: Sequence[ClassInfo],
    multi_label: bool,
    events: Sequence[str] = (),
) -> TriageScores | None:
    """None for a scheme with neither priorities nor actionable classes.

    Posts are ranked within their `events`. With no priorities, a post is relevant if it has an
    actionable class, and is ranked by the chance of one.
    """
    actionable = [index for index, info in enumerate(classes) if info.actionable]
    judged = list(zip(examples, readings, strict=True))
    known = [e.priority is not None and r.priority is not None for e, r in judged]
    if not (actionable or any(known)):
        return None
    truth = indicators([example.classes for example in examples], len(classes))
    given = indicators([reading.classes for reading in readings], len(classes))
    f1 = 2 * (truth & given).sum(axis=0) / (truth.sum(axis=0) + given.sum(axis=0)).clip(1)

    by_event: defaultdict[str, list[int]] = defaultdict(list)
    for row, event in enumerate(events or [""] * len(judged)):
        if known[row] or not any(known):
            by_event[event].append(row)
    if any(known):
        gains = np.array([priorities.gain(example.priority or 0) for example in examples])
        scores = np.array([reading.priority or 0 for reading in readings])
    else:
        gains = truth[:, actionable].any(axis=1).astype(float)
        scores = np.array(
            [priorities.chance_of_any(r.scores[actionable].tolist(), multi_label) for r in readings]
        )
    ranked = [sorted(rows, key=lambda row: -scores[row]) for rows in by_event.values()]

    errors = _priority_errors([pair for pair, has in zip(judged, known, strict=True) if has])
    urgent: list[float] = []
    other: list[float] = []
    for rows in ranked if any(known) else ():
        _add_alert_worths([judged[row] for row in rows], actionable, urgent, other)
    return TriageScores(
        f1_all=float(f1.mean()),
        f1_actionable=_mean(f1[actionable].tolist()),
        weighted_f1=float(np.average(f1, weights=truth.sum(axis=0))),
        ndcg_at_10=_mean([ndcg(gains[rows], 10) for rows in ranked if gains[rows].any()]),
        ndcg_at_100=_mean([ndcg(gains[rows], 100) for rows in ranked if gains[rows].any()]),
        priority_error=_mean(list(errors.values())),
        actionable_priority_error=_mean([errors[each] for each in actionable if each in errors]),
        alert_worth=_mean([float(np.mean(group)) for group in (urgent, other) if group]),
        high_priority_alert_worth=_mean(urgent),
    )


def ndcg(ranked_gains: ArrayLike, depth: int) -> float:
    gains = np.asarray(ranked_gains, float)
    discounts = 1 / np.log2(np.arange(len(gains[:depth])) + 2)
    return float(gains[:depth] @ discounts / (np.sort(gains)[::-1][:depth] @ discounts))


def _priority_errors(judged: Sequence[_Judged]) -> dict[int, float]:
    """Each class's mean squared error, over the posts that have it."""
    errors = defaultdict(list)
    for example, reading in judged:
        for index in example.classes:
            errors[index].append(((example.priority or 0) - (reading.priority or 0)) ** 2)
    return {index: float(np.mean(own)) for index, own in errors.items()}


def _add_alert_worths(
    ranked: Sequence[_Judged], actionable: Collection[int], urgent: list[float], other: list[float]
) -> None:
    """One event's posts earn for the right alerts and classes. False alerts in a row cost more."""
    false_alerts = 0
    for example, reading in ranked:
        truth, given = set(example.classes), set(reading.classes)
        share = 0.75 if truth.intersection(actionable) else 0
        worth = share * _jaccard(truth.intersection(actionable), given.intersection(actionable))
        worth += (1 - share) * _jaccard(truth.difference(actionable), given.difference(actionable))
        alerted = (reading.priority or 0) >= ALERT
        if (example.priority or 0) >= priorities.SCORES["high"]:
            urgent.append(0.3 + 0.7 * worth if alerted else -1)
            false_alerts *= not alerted
        elif alerted:
            false_alerts += 1
            other.append(max(-math.log10(false_alerts / 2 + 1), -1))
        else:
            other.append(worth)


def _jaccard(left: set[int], right: set[int]) -> float:
    return len(left & right) / max(len(left | right), 1)


def _mean(values: Sequence[float]) -> float | None:
    return float(np.mean(values)) if values else None
