"""From the labels so far to the next shortlist. The server and the simulator both call this."""

from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import numpy as np

from annotation.words import Tokens
from learning import quick
from learning.calibration import indicators
from learning.interface import Dataset, Embed, Floats
from learning.quick import examples
from learning.quick.model import centred
from learning.quick.training import one_thread
from learning.selection import scouting
from learning.selection.budget import Budget, spend_count, spend_share
from learning.selection.strategies import Pool, Rows, Strategy
from learning.selection.working_set import WorkingSet

SLICE = 4000  # how many of the pool's texts to show the planner at each refit
SHORTLIST = 60
MOST_LABELS = 2000
_SCREENED = 24
_TYPICAL_PER_CLASS = 2
_DRAWN = "Picked at random, as ordinary posts teach it best which words to mark."


@dataclass(frozen=True)
class Adviser:
    """A fine-tuned model, by the scores that it has for some of the texts."""

    scores: Callable[[Collection[int]], Mapping[int, Floats]]
    freshness: float = 1.0  # the share of today's labels that it was trained on


@dataclass(frozen=True)
class Guess:
    scores: Floats
    classes: tuple[int, ...]  # the likeliest first
    priority: float | None


@dataclass(frozen=True)
class Pick:
    key: int
    reason: str
    wants_rationale: bool
    guess: Guess


@dataclass
class Planner:
    """Keeps one project's working set between refits. Call `refit`, then `shortlist`.

    Whoever labels or hands out a text tells `working.drop`.
    """

    embed: Embed
    seed: int = 0
    working: WorkingSet = field(default_factory=WorkingSet)
    model: quick.QuickModel = field(init=False)
    data: Dataset = field(init=False)
    fresh: Mapping[int, Tokens] = field(init=False)

    def __post_init__(self) -> None:
        self.random = np.random.default_rng(self.seed)

    @property
    def counts(self) -> scouting.Counts:
        answers = [each.classes for each in self.data.train]
        return indicators(answers, len(self.data.classes)).sum(axis=0)

    def refit(self, data: Dataset, fresh: Mapping[int, Tokens], embedded: Container[int]) -> None:
        """`fresh` is a slice of the pool in random order; `embedded`, those that have a vector."""
        self.working.renew(fresh, embedded)
        self.data = replace(data, unlabelled=list(self.working.sample.values()))
        self.fresh = fresh
        self.model = quick.refit(self.data, self.embed, self.seed, MOST_LABELS)

    @one_thread
    def shortlist(
        self, strategy: Strategy, budget: Budget, adviser: Adviser | None = None
    ) -> list[Pick]:
        """The next posts to label, the best first."""
        data, counts = self.data, self.counts
        candidates = self.working.sample
        if strategy.guided:
            candidates = self.working.texts | self._screened(scouting.scarce(counts))
        if not candidates:
            return []
        keys, texts = list(candidates), list(candidates.values())
        labelled = examples.sample(data.train, MOST_LABELS)
        vectors = centred(self.embed(texts + [e.tokens for e in labelled]), self.model.centre)
        pool = Pool(
            scores=self._scores(candidates, adviser),
            vectors=vectors[: len(texts)],
            labelled=vectors[len(texts) :],
            titles=[info.title or info.name for info in data.classes],
            multi_label=data.multi_label,
            random=self.random,
        )
        reasons = _ranked(pool, strategy, counts)
        rows = list(reasons)
        self.working.promising = {keys[row]: texts[row] for row in rows}
        if budget.count is None:
            # A rationale is worth most on a post like many others that no rationale is near yet.
            explained = pool.labelled[[each.rationale is not None for each in labelled]]
            not_exempt = pool.scores[rows] @ [info.needs_rationale for info in data.classes]
            worths = scouting.coverage(pool, rows, explained) * not_exempt.clip(max=1)
            asked = dict(zip(rows, spend_share(budget, worths), strict=True))
        else:
            left = budget.count - budget.used
            asked = spend_count(left, rows, len(self.working.sample), self.random)
        guesses = self._guesses([texts[row] for row in asked], pool.scores[list(asked)])
        return [
            Pick(keys[row], reasons.get(row, _DRAWN), wanted, guess)
            for (row, wanted), guess in zip(asked.items(), guesses, strict=True)
        ]

    def guesses(self, texts: Mapping[int, Tokens], adviser: Adviser | None) -> dict[int, Guess]:
        """Suggestions for texts that something else has chosen."""
        guesses = self._guesses(list(texts.values()), self._scores(texts, adviser))
        return dict(zip(texts, guesses, strict=True))

    def _guesses(self, texts: Sequence[Tokens], scores: Floats) -> list[Guess]:
        return [
            Guess(own, self.model.calibration.decide(own), reading.priority)
            for own, reading in zip(scores, self.model.read(texts), strict=True)
        ]

    def _scores(self, texts: Mapping[int, Tokens], adviser: Adviser | None) -> Floats:
        scores = self.model.scores(list(texts.values()))
        if adviser:
            advice = adviser.scores(texts.keys())
            for row, key in enumerate(texts):
                if key in advice:
                    scores[row] += adviser.freshness / 2 * (advice[key] - scores[row])
        return scores

    def _screened(self, classes: Rows) -> dict[int, Tokens]:
        """The slice's likeliest texts of these classes, by their words, with no encoder.

        One post in a thousand would seldom come through the sample alone.
        """
        keys = [key for key in self.fresh if key not in self.working.sample]
        if not (keys and classes.size):
            return {}
        logits = self.model.word_logits([self.fresh[key] for key in keys])[:, classes]
        best = np.argsort(-logits, axis=0, kind="stable").ravel()[:_SCREENED]
        return {keys[row]: self.fresh[keys[row]] for row in best}


def _ranked(pool: Pool, strategy: Strategy, counts: scouting.Counts) -> dict[int, str]:
    """The shortlist's rows in order, each with its reason."""
    rows: Sequence[int] = strategy.rank(pool, SHORTLIST).tolist()
    if not strategy.guided:
        return dict.fromkeys(rows, "Picked at random.")
    labels = len(pool.labelled)
    typical = islice(scouting.typical(pool), max(_TYPICAL_PER_CLASS * len(counts) - labels, 0))
    usual: Iterator[tuple[int, str]] = chain(typical, ((row, pool.doubt(row)) for row in rows))
    hunted = scouting.hunt(pool, counts)
    reasons: dict[int, str] = {}
    for _ in rows:
        # By chance and not by place: someone who always takes the head of the queue gets both.
        offers = chain(hunted, usual) if pool.random.random() < 0.5 else chain(usual, hunted)
        row, reason = next(offer for offer in offers if offer[0] not in reasons)
        reasons[row] = reason
    return reasons
