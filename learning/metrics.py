"""How right, how well calibrated and how faithful a model is (Nguyen, 2024, section 6.3.3)."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation import languages
from annotation.words import Tokens, overlap_f1
from learning import track_metrics
from learning.calibration import indicators
from learning.encoders.pieces import MASK
from learning.interface import ClassInfo, Example, Model, Reading

Interval = tuple[float, float]
"""Holds the true value 95 times in 100."""

_RESAMPLES = 1000
_BINS = 10
_FEWEST_IN_LANGUAGE = 5  # posts, for its scores to be worth showing


@dataclass(frozen=True)
class ClassScores:
    name: str
    posts: int
    predicted: int
    precision: float
    recall: float
    f1: float
    precision_interval: Interval
    recall_interval: Interval
    f1_interval: Interval


@dataclass(frozen=True)
class LanguageScores:
    language: str  # its code
    name: str
    posts: int
    macro_f1: float  # over the classes that some post in this language has
    macro_f1_interval: Interval
    accuracy: float


@dataclass(frozen=True)
class Bin:
    """The answers whose confidence is between `low` and `high`."""

    low: float
    high: float
    answers: int
    confidence: float
    accuracy: float


@dataclass(frozen=True)
class Scores:
    """A figure is None if the model gives no rationales, or no post has one to compare with."""

    posts: int
    macro_f1: float  # over the classes that some post has
    macro_f1_interval: Interval
    accuracy: float  # the share of posts whose classes are exactly right
    classes: list[ClassScores]
    languages: list[LanguageScores]  # the commonest first
    confusion: list[list[int]]  # [a person's class][the model's]; see `confused`
    reliability: list[Bin]
    calibration_error: float  # the mean gap between confidence and accuracy
    rationale_posts: int
    token_f1: float | None
    token_f1_without_exempt: float | None  # without the classes that need no rationale
    attention_token_f1: float | None
    comprehensiveness: float | None  # the Macro-F1 lost when the rationale is hidden
    sufficiency: float | None  # the Macro-F1 lost when all else is hidden
    triage: track_metrics.TriageScores | None


def evaluate(
    model: Model,
    examples: Sequence[Example],
    classes: Sequence[ClassInfo],
    multi_label: bool,
    events: Sequence[str] = (),
) -> Scores:
    """Every figure for a model, on at least one post. It reads each post up to three times."""
    readings = model.read([example.tokens for example in examples])
    truth = indicators([example.classes for example in examples], len(classes))
    given = indicators([reading.classes for reading in readings], len(classes))
    mean_f1, resampled = macro_f1(examples, readings), _resampled_f1(truth, given)
    bins = reliability(examples, readings, multi_label)
    exempt = {index for index, info in enumerate(classes) if not info.needs_rationale}
    rationales = [reading.rationale for reading in readings]
    comprehensiveness, sufficiency = faithfulness(model, examples, readings)

    confusion = [[0] * len(classes) for _ in classes]
    for example, reading in zip(examples, readings, strict=True):
        for row, column in confused(example.classes, reading.classes):
            confusion[row][column] += 1

    return Scores(
        posts=len(examples),
        macro_f1=mean_f1,
        macro_f1_interval=_middle(resampled[:, truth.any(axis=0)].mean(axis=1), mean_f1),
        accuracy=float((truth == given).all(axis=1).mean()),
        classes=[
            _class_scores(info.name, truth[:, n], given[:, n], resampled[:, n])
            for n, info in enumerate(classes)
        ],
        languages=_language_scores(np.array([each.language for each in examples]), truth, given),
        confusion=confusion,
        reliability=bins,
        calibration_error=sum(bin.answers * abs(bin.confidence - bin.accuracy) for bin in bins)
        / sum(bin.answers for bin in bins),
        rationale_posts=sum(bool(example.rationale) for example in examples),
        token_f1=token_f1(examples, rationales),
        token_f1_without_exempt=token_f1(examples, rationales, without=exempt),
        attention_token_f1=token_f1(examples, [top_attention(reading) for reading in readings]),
        comprehensiveness=comprehensiveness,
        sufficiency=sufficiency,
        triage=track_metrics.evaluate(examples, readings, classes, multi_label, events),
    )


def macro_f1(examples: Sequence[Example], readings: Sequence[Reading]) -> float:
    """The mean F1 of the classes that some example has."""
    classes = len(readings[0].scores)
    truth = indicators([example.classes for example in examples], classes)
    return _macro_f1(truth, indicators([reading.classes for reading in readings], classes))


def _macro_f1(truth: NDArray[np.bool_], given: NDArray[np.bool_]) -> float:
    seen = truth.any(axis=0)
    f1 = 2 * (truth & given).sum(axis=0)[seen] / (truth.sum(axis=0) + given.sum(axis=0))[seen]
    return float(f1.mean())


def worth_showing(by_language: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Of stored `LanguageScores`. There are none for posts that are all in one language."""
    shown = [each for each in by_language if each["posts"] >= _FEWEST_IN_LANGUAGE]
    known = [each for each in shown if each["language"] != languages.UNDETERMINED]
    return shown if len(known) > 1 else []


def confused(truth: Sequence[int], given: Sequence[int]) -> list[tuple[int, int]]:
    """A post's cells in the confusion matrix: each class found, and each missed by each wrong."""
    found = [(index, index) for index in truth if index in given]
    wrong = [index for index in given if index not in truth]
    return found + [(missed, other) for missed in truth if missed not in given for other in wrong]


def token_f1(
    examples: Sequence[Example],
    rationales: Sequence[Collection[int] | None],
    without: Collection[int] = (),
) -> float | None:
    """The mean agreement over the examples with a marked word and a class not in `without`."""
    agreements = [
        overlap_f1(example.rationale, marked)
        for example, marked in zip(examples, rationales, strict=True)
        if example.rationale and marked is not None and set(example.classes) - set(without)
    ]
    return float(np.mean(agreements)) if agreements else None


def top_attention(reading: Reading) -> tuple[int, ...] | None:
    """The most attended tokens, as many as the rationale has."""
    if reading.attention is None or reading.rationale is None:
        return None
    ranked = np.argsort(-reading.attention, kind="stable")
    return tuple(sorted(ranked[: len(reading.rationale)].tolist()))


def masked(tokens: Tokens, indices: Iterable[int]) -> Tokens:
    """The text with these tokens hidden."""
    hidden = set(indices)
    return tuple(MASK if index in hidden else token for index, token in enumerate(tokens))


def only(tokens: Tokens, indices: Iterable[int]) -> Tokens:
    """The text with all but these tokens hidden."""
    return masked(tokens, set(range(len(tokens))) - set(indices))


def faithfulness(
    model: Model, examples: Sequence[Example], readings: Sequence[Reading]
) -> tuple[float, float] | tuple[None, None]:
    """Comprehensiveness and sufficiency of the model's own rationales."""
    if all(reading.rationale is None for reading in readings):
        return None, None
    pairs = [(e.tokens, r.rationale or ()) for e, r in zip(examples, readings, strict=True)]
    whole = macro_f1(examples, readings)
    without = macro_f1(examples, model.read([masked(*pair) for pair in pairs]))
    alone = macro_f1(examples, model.read([only(*pair) for pair in pairs]))
    return whole - without, whole - alone


def reliability(
    examples: Sequence[Example], readings: Sequence[Reading], multi_label: bool
) -> list[Bin]:
    """The non-empty bins of the first answers, or of every score if a post has several classes."""
    confidence, right = np.array(
        [
            (reading.scores[index], index in example.classes)
            for example, reading in zip(examples, readings, strict=True)
            for index in (range(len(reading.scores)) if multi_label else reading.classes[:1])
        ]
    ).T.astype(float)
    slots = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    return [
        Bin(
            low=slot / _BINS,
            high=(slot + 1) / _BINS,
            answers=int((slots == slot).sum()),
            confidence=float(confidence[slots == slot].mean()),
            accuracy=float(right[slots == slot].mean()),
        )
        for slot in np.unique(slots).tolist()
    ]


def _class_scores(
    name: str, truth: NDArray[np.bool_], given: NDArray[np.bool_], resampled: NDArray[np.float64]
) -> ClassScores:
    posts, predicted, hits = int(truth.sum()), int(given.sum()), int((truth & given).sum())
    f1 = 2 * hits / max(posts + predicted, 1)
    return ClassScores(
        name=name,
        posts=posts,
        predicted=predicted,
        precision=hits / max(predicted, 1),
        recall=hits / max(posts, 1),
        f1=f1,
        precision_interval=wilson(hits, predicted),
        recall_interval=wilson(hits, posts),
        f1_interval=_middle(resampled, f1),
    )


def _language_scores(
    codes: NDArray[np.str_], truth: NDArray[np.bool_], given: NDArray[np.bool_]
) -> list[LanguageScores]:
    found = []
    for code, posts in Counter(codes.tolist()).most_common():
        own_truth, own_given = truth[codes == code], given[codes == code]
        mean_f1 = _macro_f1(own_truth, own_given)
        resampled = _resampled_f1(own_truth, own_given)[:, own_truth.any(axis=0)]
        found.append(
            LanguageScores(
                language=code or languages.UNDETERMINED,
                name=languages.name(code),
                posts=posts,
                macro_f1=mean_f1,
                macro_f1_interval=_middle(resampled.mean(axis=1), mean_f1),
                accuracy=float((own_truth == own_given).all(axis=1).mean()),
            )
        )
    return found


def _resampled_f1(truth: NDArray[np.bool_], given: NDArray[np.bool_]) -> NDArray[np.float64]:
    """[resamples, classes] from F1's posterior (Goutte and Gaussier, 2005).

    Unlike a bootstrap it does not claim certainty for a class whose three posts are all right.
    """
    random, shape = np.random.default_rng(0), (_RESAMPLES, truth.shape[1])
    hits = random.gamma((truth & given).sum(axis=0) + 0.5, 2, shape)
    errors = random.gamma((truth ^ given).sum(axis=0) + 0.5, 1, shape)
    return hits / (hits + errors)


def _middle(samples: NDArray[np.float64], measured: float) -> Interval:
    """Widened to hold a measured 0 or 1, which no sample reaches."""
    low, high = np.quantile(samples, [0.025, 0.975])
    return min(float(low), measured), max(float(high), measured)


def wilson(hits: int, trials: int, z: float = 1.96) -> Interval:
    centre = (hits + z**2 / 2) / (trials + z**2)
    half = z * (hits * (trials - hits) / max(trials, 1) + z**2 / 4) ** 0.5 / (trials + z**2)
    return max(centre - half, 0.0), min(centre + half, 1.0)
