"""MLIAN's interactive attention between a post and its hint (Vitiugin, 2023, section 4.3.2).

The hint's average vector steers the attention over the post's words, and the post's average
steers an attention over the hint's words. What each attends to goes to one linear class head.

A post that is to be predicted has no hint, so the network also learns to guess it. The words of
every answer then take part, each by its answer's chance.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from annotation.words import Tokens, tokens
from learning.encoders.pieces import MASK

# How often a post's given hint is withheld in training, so that the class head learns how far a
# guess can be trusted.
_WITHHELD = 0.5


def words_of(answers: Sequence[str]) -> list[Tokens]:
    """With no answers to learn from, one blank word stands for all."""
    return [tokens(answer) or (MASK,) for answer in answers or [""]]


class Interaction(nn.Module):
    """It adds nothing until it is trained, and so can join a network that already works."""

    def __init__(self, width: int, classes: int, answers: Sequence[str]) -> None:
        super().__init__()
        self.answers = list(answers)
        own = [torch.full((1, len(words)), 1 / len(words)) for words in words_of(answers)]
        self.averaging: Tensor  # [answers, the words of them all]
        self.register_buffer("averaging", torch.block_diag(*own), persistent=False)
        self.vectors = nn.Parameter(torch.zeros(self.averaging.shape[1], width))
        self.guess = nn.Linear(width, len(own))
        self.on_post, self.on_hint = _Score(width), _Score(width)
        self.head = nn.Parameter(torch.zeros(width, classes))

    @torch.no_grad()
    def begin_with(self, vectors: Tensor) -> None:
        """The encoder's vectors of the answers' words, without the much that they share."""
        shared = vectors.mean(dim=0) if len(vectors) > 1 else 0
        self.vectors.copy_(functional.normalize(vectors - shared))

    def forward(
        self, outputs: dict[str, Tensor], real: Tensor, given: Tensor | None
    ) -> dict[str, Tensor]:
        """Amends a network's outputs. `given` is [windows, answers], and 0 throughout for none."""
        words = outputs["words"]
        post = (words * real[..., None]).sum(dim=1) / real.sum(dim=1, keepdim=True)
        guess = self.guess(post)
        chances = guess.softmax(dim=1).detach()  # or the classes would bend it to their own use
        if given is not None:
            told = given * (torch.rand_like(given[:, :1]) >= _WITHHELD * self.training)
            chances = told + (1 - told.sum(dim=1, keepdim=True)) * chances

        shares = chances @ self.averaging
        attention = shares * self.on_hint(self.vectors, post).exp()
        hint = attention / attention.sum(dim=1, keepdim=True) @ self.vectors
        return outputs | {
            "salience": outputs["salience"] + self.on_post(words, shares @ self.vectors),
            # The words' attention sums to 1, so what each of them carries is counted once.
            "evidence": outputs["evidence"] + (hint @ self.head)[:, None],
            "guess": guess[:, None] * real[..., None],
        }


class _Score(nn.Module):
    """tanh(word · W · average + b), for each word of one side and the other side's average."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.scale = width**-0.5  # without it, one step of Adam saturates the tanh
        self.weight = nn.Parameter(torch.zeros(width, width))
        self.bias = nn.Parameter(torch.zeros(1))

    def forward(self, words: Tensor, average: Tensor) -> Tensor:
        query = average @ self.weight * self.scale
        return ((words * query[:, None]).sum(dim=2) + self.bias).tanh()


def guessing_loss(guess: Tensor, given: Tensor) -> Tensor:
    """Not in the thesis: the cross-entropy of the guess, over the posts that have a hint."""
    return functional.cross_entropy(guess, given, reduction="sum") / given.sum().clamp(min=1)
