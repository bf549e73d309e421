"""One run of each experiment. Each returns its figures by name."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from annotation import schemes
from benchmarks import datasets
from benchmarks.active_learning import baseline
from learning import encoders, metrics, mistakes, neural, simulation
from learning.interface import ClassInfo, Dataset, Embed, Example
from learning.selection.budget import Budget
from learning.selection.strategies import DEFAULT, STRATEGIES
from learning.simulation import Replay, Setup

IDAI = "cyclone_idai_2019"
LABELS, BASELINE_LABELS = 200, 800
Figures = dict[str, float]


@dataclass(frozen=True)
class Case:
    data: Path
    encoder: str
    cache: Path
    event: str
    fold: int
    seed: int

    @property
    def embed(self) -> Embed:
        return _embedder(self.encoder, self.cache)

    @property
    def split(self) -> datasets.Fold:
        if self.event in datasets.HUMAID_EVENTS:
            return datasets.humaid(self.data, self.event)
        return datasets.fold(self.data, self.event, self.fold, budget=1)


def silent(stage: str, share: float) -> None:
    pass


def labels(case: Case, **setup: object) -> Figures:
    """The quick model's Macro-F1, by the number of labels."""
    split = case.split
    replay = Replay(split.data, case.embed, replace(Setup(seed=case.seed), **setup))
    points = simulation.curve(replay, split.test, range(10, LABELS + 1, 10), silent)
    return {str(point.labels): point.macro_f1 for point in points}


def tf_idf(case: Case) -> Figures:
    split = case.split
    scores = baseline.curve(split.data.train, split.test, BASELINE_LABELS, case.seed)
    return {str(count): score for count, score in scores.items()}


def rare_classes(case: Case, described: bool = False) -> Figures:
    data = _with_ocha(case.split.data) if described else case.split.data
    replay = Replay(data, case.embed, Setup(seed=case.seed))
    while replay.hidden and replay.planner.counts.min() < 5:
        replay.label_until(len(replay.known.train) + replay.setup.batch)
    return _until_five(replay.known.train, len(data.classes))


def rare_classes_at_random(case: Case) -> Figures:
    data = case.split.data
    order = np.random.default_rng(case.seed).permutation(len(data.train))
    return _until_five([data.train[row] for row in order], len(data.classes))


def rationales(case: Case, budget: Budget) -> Figures:
    """FAC-BERT from 600 labels that the queue chose, with 200 rationales and no `valid` posts."""
    split = case.split
    # The reference has rationales for irrelevant posts too, so no class is exempt here.
    data = replace(split.data, classes=[ClassInfo(each.name) for each in split.data.classes])
    replay = Replay(data, case.embed, Setup(budget=budget, seed=case.seed, batch=10))
    replay.label_until(600)
    asked = replay.planner.data
    with tempfile.TemporaryDirectory() as folder:
        settings = neural.Settings(encoder=case.encoder, seed=case.seed)
        neural.train("fac-bert", asked, settings, Path(folder), silent)
        readings = neural.load(Path(folder)).read([each.tokens for each in split.test])
    marked = [each.rationale for each in readings]
    exempt = [n for n, each in enumerate(split.data.classes) if not each.needs_rationale]
    return {
        "Token-F1": metrics.token_f1(split.test, marked) or 0,
        "without irrelevant": metrics.token_f1(split.test, marked, exempt) or 0,
        "Macro-F1": metrics.macro_f1(split.test, readings),
    }


def planted_mistakes(case: Case) -> Figures:
    """Spoils 50 of 1,000 labels. A real mistake in the data counts as a false alarm."""
    data, random = case.split.data, np.random.default_rng(case.seed)
    train = [data.train[row] for row in random.permutation(len(data.train))[:1000]]
    for row, step in enumerate(random.integers(1, len(data.classes), 50).tolist()):
        other = (train[row].classes[0] + step) % len(data.classes)
        train[row] = replace(train[row], classes=(other,))
    found = mistakes.suspects(Dataset(data.classes, train), case.embed, silent)
    hits = sum(each.row < 50 for each in found)
    return {"listed": len(found), "precision": hits / max(len(found), 1), "recall": hits / 50}


@dataclass(frozen=True)
class Trial:
    table: str
    run: Callable[[Case], Figures]
    seeds: int = 1  # for each fold
    events: Sequence[str] = datasets.EVENTS


TRIALS = {
    **{
        name: Trial(
            "labels", partial(labels, strategy=name), 2 if name in (DEFAULT, "random") else 1
        )
        for name in STRATEGIES
    },
    "no rationales": Trial("labels", partial(labels, budget=Budget(0))),
    "tf-idf": Trial("labels", tf_idf),
    "hunt": Trial("rare", rare_classes, 5, [IDAI]),
    "hunt with OCHA's keywords": Trial("rare", partial(rare_classes, described=True), 5, [IDAI]),
    "random order": Trial("rare", rare_classes_at_random, 200, [IDAI]),
    "a count": Trial("rationales", partial(rationales, budget=Budget(count=200))),
    "a share": Trial("rationales", partial(rationales, budget=Budget(1 / 3))),
    "planted": Trial("mistakes", planted_mistakes),
}


def run(job: tuple[str, Case]) -> dict[str, object]:
    name, case = job
    with threadpool_limits(1, user_api="blas"):
        figures = TRIALS[name].run(case)
    return {"trial": name, "event": case.event, "seed": case.seed, "figures": figures}


@cache
def _embedder(name: str, folder: Path) -> Embed:
    return simulation.remembering(encoders.embedder(name, folder))


def _until_five(asked: Sequence[Example], classes: int) -> Figures:
    counts = np.eye(classes)[[each.classes[0] for each in asked]].cumsum(axis=0)
    return {"labels until every class has five": float((counts.min(axis=1) < 5).sum() + 1)}


def _with_ocha(data: Dataset) -> Dataset:
    known = {
        each.name: ClassInfo(each.name, each.description, tuple(each.keywords.split(", ")))
        for each in schemes.OCHA
    }
    return replace(data, classes=[known.get(each.name, each) for each in data.classes])
