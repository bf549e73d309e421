"""Replays labelled posts as the annotator, through the planner that the server uses."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from learning import metrics
from learning.interface import Dataset, Embed, Example, Floats, Model, Report
from learning.selection import planner, strategies
from learning.selection.budget import Budget
from learning.selection.planner import Adviser, Planner

FEWEST_TO_FINE_TUNE = 10


@dataclass(frozen=True)
class Setup:
    strategy: str = strategies.DEFAULT
    budget: Budget = field(default_factory=Budget)
    seed: int = 0
    batch: int = 5  # labels between refits


@dataclass(frozen=True)
class Point:
    labels: int
    rationales: int
    macro_f1: float
    token_f1: float | None  # None from a model that marks no words
    rarest_class: int  # how many labels the class with the fewest has


class Replay:
    """A project whose pool is `data.train`. Its answers stay hidden until the queue asks."""

    def __init__(self, data: Dataset, embed: Embed, setup: Setup) -> None:
        self.setup, self.planner = setup, Planner(embed, setup.seed)
        self.known = replace(data, train=[], valid=(), unlabelled=())
        # Reposts are asked once, and the first one's answer stands.
        distinct = list({each.tokens: each for each in reversed(data.train)}.values())
        order = np.random.default_rng(setup.seed).permutation(len(distinct)).tolist()
        self.hidden = {key: distinct[key] for key in order}
        self.adviser: tuple[Model, int] | None = None  # and how many labels it had
        self.advice: dict[int, Floats] = {}
        self._refit()

    @property
    def rationales(self) -> int:
        return sum(each.rationale is not None for each in self.known.train)

    def label_until(self, labels: int) -> None:
        """Answer the head of the queue, batch by batch. It stops early if the pool runs out."""
        strategy = strategies.named(self.setup.strategy)
        while self.hidden and (have := len(self.known.train)) < labels:
            budget = replace(self.setup.budget, labels=have, used=self.rationales)
            adviser = self.adviser and Adviser(self._advice, self.adviser[1] / have)
            picks = self.planner.shortlist(strategy, budget, adviser)
            picks = picks[: min(self.setup.batch, labels - have)]
            self.known = replace(self.known, train=[*self.known.train, *map(self._answer, picks)])
            self.planner.working.drop(pick.key for pick in picks)
            self._refit()

    def go_live(self, model: Model) -> None:
        """From now on this fine-tuned model's uncertainty feeds the queue as well."""
        self.adviser, self.advice = (model, len(self.known.train)), {}

    def _answer(self, pick: planner.Pick) -> Example:
        answer = self.hidden.pop(pick.key)
        needed = any(self.known.classes[index].needs_rationale for index in answer.classes)
        return answer if pick.wants_rationale and needed else replace(answer, rationale=None)

    def _refit(self) -> None:
        keys = list(islice(self.hidden, planner.SLICE))
        for key in keys:
            self.hidden[key] = self.hidden.pop(key)  # to the back, so the next slice is another
        fresh = {key: self.hidden[key].tokens for key in keys}
        # The server indexes the pool in the background, and is done with a slice within seconds.
        self.planner.refit(self.known, fresh, embedded=fresh)

    def _advice(self, keys: Collection[int]) -> dict[int, Floats]:
        if self.adviser and (new := [key for key in keys if key not in self.advice]):
            readings = self.adviser[0].read([self.hidden[key].tokens for key in new])
            self.advice |= {key: each.scores for key, each in zip(new, readings, strict=True)}
        return self.advice


def curve(
    replay: Replay,
    test: Sequence[Example],
    stops: Sequence[int],
    report: Report,
    fine_tune: Callable[[Dataset], Model] | None = None,
) -> Iterator[Point]:
    """The score at each number of labels: the quick model's, or that of one trained there."""
    for stop in stops:
        report(f"Labelling by {replay.setup.strategy}", len(replay.known.train) / stops[-1])
        replay.label_until(stop)
        train = replay.known.train
        model: Model = replay.planner.model
        if fine_tune and len(train) >= FEWEST_TO_FINE_TUNE:
            replay.go_live(model := fine_tune(replay.planner.data))
        readings = model.read([each.tokens for each in test])
        yield Point(
            labels=len(train),
            rationales=replay.rationales,
            macro_f1=metrics.macro_f1(test, readings),
            token_f1=metrics.token_f1(test, [each.rationale for each in readings]),
            rarest_class=int(replay.planner.counts.min()),
        )
        if not replay.hidden:
            return


def remembering(embed: Embed) -> Embed:
    """Keeps each text's vector, as the server's database does."""
    known: dict = {}

    def recall(texts: Sequence[tuple[str, ...]]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, embed(new), strict=True))
        return np.array([known[text] for text in texts]) if texts else embed(texts)

    return recall
