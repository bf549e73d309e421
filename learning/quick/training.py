"""Fits the quick model to labels, rationales, the classes' own words and the unlabelled pool."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from annotation.words import Tokens
from learning.calibration import Calibration, indicators
from learning.interface import Dataset, Embed, Floats
from learning.quick import against_rest, examples, ngrams, ridge
from learning.quick.model import QuickModel, head_input
from learning.urgency import Urgency, calibrated

_MOST_LABELS = 20_000
_MOST_UNLABELLED = 2000
_MOST_VALID = 1000
_FEW_VALID = 30

# How far classes are evened out, from 0 (as they come) to 1 (all count alike).
_BALANCE = 0.75
_GUESS_BALANCE = 0.5
_GUESS_WEIGHT = 0.3

# Matrices this small gain nothing from threads, which stall while a training has the cores.
one_thread = threadpool_limits.wrap(limits=1, user_api="blas")


def fit(data: Dataset, embed: Embed, seed: int = 0) -> QuickModel:
    """A model from any number of labels, even none. Short of `valid`, it borrows to calibrate."""
    model = refit(data, embed, seed)
    lent = min(len(data.train) // 5, _MOST_VALID)
    if len(data.valid) >= _FEW_VALID or lent < _FEW_VALID:
        return model
    shuffled = _shuffled(data.train, seed)
    without = replace(data, train=shuffled[lent:], valid=[*data.valid, *shuffled[:lent]])
    lender = refit(without, embed, seed)
    return replace(model, calibration=lender.calibration, urgency=lender.urgency or model.urgency)


@one_thread
def refit(
    data: Dataset, embed: Embed, seed: int = 0, most_labels: int = _MOST_LABELS
) -> QuickModel:
    """One fit, calibrated only by what `valid` there is."""
    labelled = examples.sample(data.train, most_labels)
    pool: list[Tokens] = _shuffled(data.unlabelled, seed)[:_MOST_UNLABELLED]
    marked = [row for row, example in enumerate(labelled) if example.rationale]
    priors, prior_weights = examples.priors(data.classes)
    taught = [*(examples.rationale_alone(labelled[row]) for row in marked), *priors, *labelled]
    texts = [*(example.tokens for example in taught), *pool]
    rationales, posts = slice(len(marked)), slice(len(marked) + len(priors), None)

    vectors = np.array(embed(texts))
    centre = (vectors[posts] if labelled or pool else vectors).mean(axis=0)
    # Fragments share a direction of their own, which says nothing of their classes.
    vectors[rationales] -= (vectors[rationales] - centre).sum(axis=0) / (len(marked) + 10)

    bag = ngrams.bag(texts)
    in_posts = bag.present[posts]
    term_weights = _rarity(in_posts.sum(axis=0), in_posts.shape[0])
    term_weights *= _salience(in_posts[marked], bag.present[rationales])
    spellings, hashes = ngrams.spellings(bag.terms)
    terms = ngrams.weighted(bag.present, term_weights)

    features = ridge.Features(head_input(vectors, centre), terms, spellings)
    truth = indicators([example.classes for example in taught], len(data.classes))
    each = against_rest.label_weight(len(labelled)) if data.multi_label else 1
    weights = np.r_[np.full(len(marked), each), prior_weights, np.full(len(labelled), each)]
    if data.multi_label:
        head = against_rest.solve(features[: len(taught)], truth, weights, data.classes)
    else:
        head = _self_trained(features, truth, weights)
    urgency = Urgency.fit(labelled, len(data.classes))
    if urgency:
        targets, given = urgency.targets(taught)
        regression = ridge.solve(features[: len(taught)], targets[:, None], (given * each)[:, None])
    else:
        regression = features[:0].summed(np.zeros((0, 1), np.float32))
    model = QuickModel(
        embed=embed,
        centre=centre,
        term_weights=dict(zip(bag.terms, term_weights.tolist(), strict=True)),
        unseen_weight=float(_rarity(np.zeros(1), in_posts.shape[0])[0]),
        hashes=hashes,
        head=head.beside(regression),
        calibration=Calibration(),
        urgency=urgency,
    )
    valid = data.valid[-_MOST_VALID:]
    evidence = model.evidence([example.tokens for example in valid])
    # What suits ridge outputs until `valid` says otherwise. On few labels they overstate.
    usual = Calibration(data.multi_label, 0.125 + 1.2 / (20 + len(labelled)))
    fitted, urgency = calibrated(evidence, valid, labelled, usual, urgency)
    return replace(model, calibration=fitted, urgency=urgency)


def _self_trained(
    features: ridge.Features, truth: NDArray[np.bool_], weights: NDArray
) -> ridge.Head:
    """Fit the rows that have a truth, then again with the surest guesses at the other rows."""
    known, classes = truth.shape
    weights = _balanced(truth, weights, _BALANCE)
    head = ridge.solve(features[:known], truth - 1 / classes, weights)
    if classes == 1 or known == len(features.vectors):
        return head
    rows, guesses = _surest(features[known:].logits(head))
    guess_weights = _balanced(guesses, np.full(len(rows), _GUESS_WEIGHT), _GUESS_BALANCE)
    return ridge.solve(
        features[np.r_[:known, known + rows]],
        np.r_[truth, guesses] - 1 / classes,
        np.r_[weights, guess_weights],
    )


def _surest(logits: Floats) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The surer half of the rows guessed for each class, and those guesses."""
    # A class that leads everywhere mostly had lucky first labels, and must not swallow the pool.
    logits = logits - logits.mean(axis=0) / 2
    guesses, ranked = logits.argmax(axis=1), np.sort(logits, axis=1)
    order = np.argsort(ranked[:, -2] - ranked[:, -1], kind="stable")
    by_class = [order[guesses[order] == index] for index in range(logits.shape[1])]
    rows = np.concatenate([own[: len(own) // 2] for own in by_class])
    return rows, np.eye(logits.shape[1], dtype=bool)[guesses[rows]]


def _balanced(truth: NDArray[np.bool_], weights: NDArray, power: float) -> NDArray:
    totals = (weights @ truth).clip(1e-6)
    return (weights * (truth @ (totals.mean() / totals) ** power))[:, None]


def _rarity(frequency: NDArray, posts: int) -> Floats:
    """Inverse document frequency, damped for terms so rare that they would only dilute a text."""
    seen = frequency.clip(1)
    return ((np.log((1 + posts) / (1 + frequency)) + 1) * seen / (seen + 3)).astype(np.float32)


def _salience(posts: csr_array, rationales: csr_array) -> Floats:
    """Above 1 for terms that annotators mark more often than the rest of their posts."""
    share = rationales.sum(axis=1) / posts.sum(axis=1).clip(1)
    excess = rationales.sum(axis=0) - posts.T @ share
    return np.exp(2 * excess / (posts.sum(axis=0) + 2))


def _shuffled(items: Sequence, seed: int) -> list:
    return [items[index] for index in np.random.default_rng(seed).permutation(len(items))]
