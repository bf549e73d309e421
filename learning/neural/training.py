"""From labelled posts to a model's folder: the phases, the stages, the lexicon, the calibration."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from jobs.batches import in_batches
from jobs.problem import Problem
from learning import calibration
from learning.encoders import pretrained
from learning.encoders.pieces import Cutter
from learning.interface import Dataset, Example, Report
from learning.metrics import only
from learning.neural import fitting, transfer, weights
from learning.neural.card import CARD, FIRST, SECOND, Card
from learning.neural.fitting import Phase
from learning.neural.interaction import Interaction, words_of
from learning.neural.lexicon import Glance, Lexicon
from learning.neural.model import RATIONALES_TO_TAG, Stages, load_stages
from learning.neural.network import Network
from learning.neural.settings import KINDS, Settings
from learning.neural.teaching import Teacher
from learning.quick.examples import priors
from learning.urgency import Urgency, calibrated

_MOST_POSTS, _MOST_VALID_POSTS = 25_000, 3_000
_MOST_WORDS = 400  # of one post, to learn from; a prediction reads them all
_TAGGING, _CONTRAST = 2.0, 0.05
_TEMPERATURE = 2.0  # what `valid` posts usually ask for

# The cost of the other work, in training steps.
_STEPS_PER_EXPORT = 8
_POSTS_READ_PER_STEP = 128


@dataclass
class _Progress:
    report: Report
    total: float
    done: float = 0

    def __call__(self, stage: str, steps: float = 0) -> None:
        self.done += steps
        self.report(stage, min(self.done / self.total, 1.0))


def train(
    kind_name: str,
    data: Dataset,
    settings: Settings,
    folder: Path,
    report: Report,
    start_from: Path | None,
    teachers: Sequence[Path],
) -> None:
    if kind_name not in KINDS:
        raise Problem(f"There is no model {kind_name}. Choose one of {', '.join(KINDS)}.")
    if not data.classes or not (data.train or start_from):
        raise Problem("There is nothing to learn from yet. Label some posts, then train again.")
    kind = KINDS[kind_name]
    report("Loading the encoder", 0)
    torch.manual_seed(settings.seed)
    random = np.random.default_rng(settings.seed)
    examples = [_cropped(example) for example in _at_most(_MOST_POSTS, data.train, random)]
    valid = [data.valid[n] for n in random.permutation(len(data.valid))[:_MOST_VALID_POSTS]]
    network, cutter, card = _begin(kind_name, data, settings, start_from)
    card = replace(card, rationales=card.rationales + sum(bool(e.rationale) for e in examples))
    urgency = Urgency.fit(examples, len(card.classes))
    card = replace(card, urgency=urgency or card.urgency)
    if kind.interactive:
        card = replace(card, hints=sorted({e.hint for e in examples if e.hint}))
        network.interaction = _interaction(network, cutter, card)

    width = network.head.in_features
    joint = Phase(
        "Training",
        fitting.steps_for(len(examples), settings, data.multi_label),
        classes=1,
        tagging=_TAGGING,
        alignment=settings.alignment
        * (card.rationales >= RATIONALES_TO_TAG and not kind.two_stages),
        contrast=_CONTRAST * kind.contrastive,
        urgency=urgency,
        teachers=[Teacher(teacher, card.classes, width) for teacher in teachers],
    )
    phases = _phases(joint, examples, settings)
    second = Phase("Training the second stage", joint.steps // 2, classes=1, urgency=urgency)
    reads = len(card.stages) * (len(examples) + len(valid)) + kind.two_stages * len(examples)
    progress = _Progress(
        report,
        total=sum(phase.steps for phase, _ in phases)
        + kind.two_stages * second.steps
        + len(card.stages) * _STEPS_PER_EXPORT
        + reads / _POSTS_READ_PER_STEP,
    )

    def fit(network: Network, phase: Phase, posts: Sequence[Example]) -> None:
        stepped = partial(progress, phase.name, 1)
        fitting.fit(
            network, cutter, posts, data.multi_label, phase, settings.tuning, random, stepped
        )

    def save(network: Network, stage: str) -> None:
        progress("Making it fast")
        weights.save(network, cutter, folder, stage)
        progress("Making it fast", _STEPS_PER_EXPORT)

    folder.mkdir(parents=True, exist_ok=True)
    (folder / CARD).unlink(missing_ok=True)
    cutter.save(folder)
    for phase, posts in phases:
        fit(network, phase, posts)
    save(network, FIRST)
    if kind.two_stages:
        glances = _glances(load_stages(folder, card, gpu=True, count=1), examples, progress)
        network.contrast = None
        fit(network, second, list(map(_rationale_only, examples, glances)))
        save(network, SECOND)
    _finish(folder, card, replace(data, train=examples, valid=valid), progress)
    report("Trained", 1)


def _begin(
    kind: str, data: Dataset, settings: Settings, start_from: Path | None
) -> tuple[Network, Cutter, Card]:
    contrastive = KINDS[kind].contrastive
    names = [info.name for info in data.classes]
    card = Card(kind, settings.encoder, names, 0, calibration.Calibration(data.multi_label))
    if start_from is None:
        encoder, cutter = pretrained.load(settings.encoder, settings.layers_kept)
        return Network(encoder, len(names), contrastive), cutter, card
    earlier, cutter = Card.load(start_from), Cutter.load(start_from)
    network = transfer.carried_over(start_from, earlier, cutter, data.classes, contrastive)
    card = replace(card, encoder=earlier.encoder, rationales=earlier.rationales)
    urgency = earlier.urgency and Urgency(earlier.urgency.mean, levels=[0.0] * len(names))
    return network, cutter, replace(card, urgency=urgency)


def _interaction(network: Network, cutter: Cutter, card: Card) -> Interaction:
    interaction = Interaction(network.head.in_features, len(card.classes), card.hints)
    outputs, real = weights.read(network.eval(), cutter, words_of(card.hints))
    interaction.begin_with(outputs["words"][real])
    return interaction


def _phases(
    joint: Phase, examples: Sequence[Example], settings: Settings
) -> list[tuple[Phase, Sequence[Example]]]:
    if settings.schedule == "joint":
        return [(joint, examples)]
    marked = [example for example in examples if example.rationale is not None]
    tagger = Phase("Training the tagger", fitting.steps_for(len(marked), settings), tagging=1)
    return [(tagger, marked), (replace(joint, fixed_tagger=True), examples)]


def _finish(folder: Path, card: Card, data: Dataset, progress: _Progress) -> None:
    """Fit the lexicon and the calibration to the networks as they are served."""
    stages = load_stages(folder, card, gpu=True)
    described = stages.glance([each.tokens for each in priors(data.classes)[0]])
    lexicon = Lexicon.fit(data, _glances(stages, data.train, progress), described, card.urgency)
    lexicon.save(folder)
    evidence = lexicon.evidence(_glances(stages, data.valid, progress))
    usual = calibration.Calibration(card.multi_label, _TEMPERATURE)
    fitted, urgency = calibrated(evidence, data.valid, data.train, usual, card.urgency)
    replace(card, calibration=fitted, urgency=urgency).save(folder)


def _glances(stages: Stages, examples: Sequence[Example], progress: _Progress) -> list[Glance]:
    glances = []
    for texts in in_batches([example.tokens for example in examples], 512):
        glances += stages.glance(texts)
        progress(
            "Reading the labelled posts", len(stages.runners) * len(texts) / _POSTS_READ_PER_STEP
        )
    return glances


def _rationale_only(example: Example, glance: Glance) -> Example:
    return replace(example, tokens=only(example.tokens, glance.rationale), rationale=None)


def _at_most(count: int, examples: Sequence[Example], random: np.random.Generator) -> list[Example]:
    """A sample that takes from the classes in turn, and so keeps all posts of the rare ones."""
    if len(examples) <= count:
        return list(examples)
    shuffled = [examples[index] for index in random.permutation(len(examples))]
    shuffled.sort(key=lambda example: example.rationale is None)
    turns: dict[tuple[int, ...], int] = {}

    def turn(example: Example) -> int:
        turns[example.classes] = turns.get(example.classes, 0) + 1
        return turns[example.classes]

    return sorted(shuffled, key=turn)[:count]


def _cropped(example: Example) -> Example:
    """A very long post's words around the start of its rationale, which bounds a step's memory."""
    if len(example.tokens) <= _MOST_WORDS:
        return example
    start = max(example.rationale[0] - _MOST_WORDS // 4, 0) if example.rationale else 0
    inside = example.rationale and tuple(
        index - start for index in example.rationale if index - start < _MOST_WORDS
    )
    return replace(example, tokens=example.tokens[start : start + _MOST_WORDS], rationale=inside)
