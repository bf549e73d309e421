"""The training loop that every kind of model and every phase shares."""

import ctypes
import math
import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from learning.calibration import indicators
from learning.encoders.pieces import Cutter, by_length, size
from learning.interface import Example
from learning.neural import network as equations
from learning.neural import weights
from learning.neural.interaction import guessing_loss
from learning.neural.network import Network
from learning.neural.settings import Settings, Tuning
from learning.neural.teaching import Teacher
from learning.urgency import Urgency

_ENCODER_RATE, _HEAD_RATE = 2e-4, 2e-3
_RATE_WIDTH = 384  # a wider encoder needs a rate that is lower in proportion
_WARM_UP = 0.1
_EDGES = 0.3
_GUESSING = 0.5
_PRIORITY = 30.0  # squared errors of priorities are small beside the other losses
_EPOCHS, _MOST_EPOCHS = 3, 10
_POSTS_PER_STEP = 32
_FEWEST_STEPS = 150
_PIECES_PER_PASS = 2048  # bounds memory: a step on long posts is taken in several passes


@dataclass(frozen=True)
class Phase:
    """A run of steps, and the weight of each loss in it."""

    name: str
    steps: int
    classes: float = 0
    tagging: float = 0
    alignment: float = 0
    contrast: float = 0
    urgency: Urgency | None = None  # what the priorities are measured from, if they are learned
    teachers: Sequence[Teacher] = ()
    fixed_tagger: bool = False


def steps_for(posts: int, settings: Settings, multi_label: bool = False) -> int:
    """Left to itself, it takes enough steps to learn from few posts, and bounded time on many."""
    per_epoch = math.ceil(posts / _posts_per_step(posts))
    if settings.epochs:
        return settings.epochs * per_epoch
    usual = _EPOCHS - multi_label  # there, the lexicon's ridge does much of the work
    most = min(_MOST_EPOCHS * per_epoch, settings.tuning.most_steps)
    return min(max(usual * per_epoch, _FEWEST_STEPS), most)


@contextmanager
def _memory_kept() -> Iterator[None]:
    """Stops glibc from giving back each step's buffers, only to fault them in again at the next."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc, trim_threshold, mmap_threshold = ctypes.CDLL(None), -1, -3
    libc.mallopt(mmap_threshold, 2**25)
    libc.mallopt(trim_threshold, 2**30)
    try:
        yield
    finally:
        libc.mallopt(trim_threshold, 2**26)
        libc.malloc_trim(0)


@_memory_kept()
def fit(
    network: Network,
    cutter: Cutter,
    examples: Sequence[Example],
    multi_label: bool,
    phase: Phase,
    tuning: Tuning,
    random: np.random.Generator,
    stepped: Callable[[], None],
) -> None:
    if not phase.steps:
        return
    network.to(weights.best_device()).train()
    network.tagger.requires_grad_(not phase.fixed_tagger)
    _freeze(network.encoder, tuning)
    # Drawing a random number for every attention weight is slow, and rules out fused attention.
    for name, module in network.encoder.named_modules():
        if isinstance(module, torch.nn.Dropout) and name.endswith("attention.self.dropout"):
            module.p = 0
    teachers = torch.nn.ModuleList(phase.teachers).to(weights.best_device())
    optimizer = _optimizer(network, teachers, _posts_per_step(len(examples)), tuning)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: _rate(n, phase.steps))
    objective = _Objective(network, cutter, examples, multi_label, phase)
    sizes = np.array([sum(map(size, cutter.windows(example.tokens))) for example in examples])

    for members in islice(_batches(sizes, random), phase.steps):
        for part in by_length(sizes[members].tolist(), _PIECES_PER_PASS):
            loss = objective([examples[index] for index in members[part]])
            (loss * len(part) / len(members)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        stepped()


def _freeze(encoder: Any, tuning: Tuning) -> None:
    # Few of the pieces occur in the labelled posts, and moving only those would strand the rest.
    encoder.get_input_embeddings().requires_grad_(False)
    if tuning.trained:
        for part in (encoder.embeddings, encoder.encoder.layer[: -tuning.trained]):
            part.requires_grad_(False).eval()


class _Objective:
    def __init__(
        self,
        network: Network,
        cutter: Cutter,
        examples: Sequence[Example],
        multi_label: bool,
        phase: Phase,
    ) -> None:
        self.network, self.cutter, self.phase = network, cutter, phase
        self.multi_label = multi_label
        self.classes = network.head.out_features
        counts = indicators([example.classes for example in examples], self.classes).sum(axis=0)
        # The root of the inverse frequency: in full, one mislabelled rare post would sway a step.
        rarity = counts.clip(1) ** -0.5
        self.class_weights = self._tensor(rarity * counts.sum() / max(rarity @ counts, 1))

    def __call__(self, examples: Sequence[Example]) -> Tensor:
        phase = self.phase
        texts = [example.tokens for example in examples]
        hints = self._hints(examples)
        words, real = weights.read(self.network, self.cutter, texts, bool(phase.teachers), hints)
        attention = equations.attend(words["salience"], real)
        logits = equations.pool(attention, words["evidence"])

        truth = self._tensor(indicators([e.classes for e in examples], self.classes))
        marked = self._tensor(indicators([e.rationale or () for e in examples], real.shape[1]))
        asked = self._tensor([e.rationale is not None for e in examples])
        classes = equations.class_loss(logits, truth, self.class_weights, self.multi_label)
        tagging = equations.tagging_loss(words["tags"], marked, real, asked)
        edges = equations.edge_loss(words["edges"], marked, real)
        alignment = equations.alignment_loss(attention, words["tags"], words["edges"], real)
        loss = (
            phase.classes * classes
            + phase.tagging * (tagging + _EDGES * edges)
            + phase.alignment * alignment
        )
        if phase.contrast:
            loss = loss + phase.contrast * self._contrast(examples, words["vectors"], real)
        if phase.urgency:
            regressed = equations.pool(attention, words["urgency"])[:, 0]
            targets, given = map(self._tensor, phase.urgency.targets(examples))
            loss = loss + _PRIORITY * equations.priority_loss(regressed, targets, given)
        if hints is not None:
            guess = equations.pool(real / real.sum(dim=1, keepdim=True), words["guess"])
            loss = loss + _GUESSING * phase.classes * guessing_loss(guess, hints)
        for teacher in phase.teachers:
            loss = loss + teacher(texts, words, real) / len(phase.teachers)
        return loss

    def _hints(self, examples: Sequence[Example]) -> Tensor | None:
        """[posts, answers], or None for a network that takes none."""
        if not (self.network.interaction and (answers := self.network.interaction.answers)):
            return None
        return self._tensor([[e.hint == answer for answer in answers] for e in examples])

    def _contrast(self, examples: Sequence[Example], vectors: Tensor, real: Tensor) -> Tensor:
        snippets = {
            row: tuple(example.tokens[index] for index in example.rationale)
            for row, example in enumerate(examples)
            if example.rationale
        }
        if not snippets:
            return self._tensor(0)
        short, short_real = weights.read(self.network, self.cutter, list(snippets.values()))
        return equations.contrastive_loss(
            equations.pool(real, vectors)[list(snippets)],
            equations.pool(short_real, short["vectors"]),
        )

    def _tensor(self, values: object) -> Tensor:
        return torch.from_numpy(np.asarray(values, np.float32)).to(self.network.head.weight.device)


def _posts_per_step(posts: int) -> int:
    return min(max(posts // 40, 8), _POSTS_PER_STEP)


def _batches(sizes: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Epoch after epoch of posts of similar length, which need next to no padding."""
    count = math.ceil(len(sizes) / _posts_per_step(len(sizes)))
    while True:
        batches = np.array_split(np.argsort(sizes + random.uniform(0, 3, len(sizes))), count)
        yield from (batches[index] for index in random.permutation(count))


def _optimizer(
    network: Network, teachers: torch.nn.Module, posts_per_step: int, tuning: Tuning
) -> torch.optim.Optimizer:
    heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    heads += [p for p in teachers.parameters() if p.requires_grad]
    steadiness = (posts_per_step / _POSTS_PER_STEP) ** 0.5
    scale = tuning.rate * steadiness * _RATE_WIDTH / network.encoder.config.hidden_size
    groups = [
        {"params": list(network.encoder.parameters()), "lr": _ENCODER_RATE * scale},
        {"params": heads, "lr": _HEAD_RATE},
    ]
    return torch.optim.AdamW(groups, fused=True)


def _rate(step: int, steps: int) -> float:
    return min((step + 1) / (_WARM_UP * steps + 1), (steps - step) / ((1 - _WARM_UP) * steps))
