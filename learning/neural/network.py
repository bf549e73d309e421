"""The network and its losses, with the equations' numbers in Nguyen (2024).

The class head is linear, so the logits of the attention-weighted sum of word vectors (6.3) are
the attention-weighted sum of each word's own logits: its *evidence*. The network gives only
figures per word, and so a post of several windows is pooled just like any other.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from learning.neural import rationales
from learning.neural.interaction import Interaction

_GRU_SIZE = 128
_VECTOR_SIZE = 128
_CONTRAST_TEMPERATURE = 0.05


class Network(nn.Module):
    def __init__(self, encoder: Any, classes: int, contrastive: bool) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        self.tagger = Tagger(width)
        self.attention = nn.Sequential(
            nn.Linear(width + 2 * _GRU_SIZE, _GRU_SIZE), nn.Tanh(), nn.Linear(_GRU_SIZE, 1)
        )
        self.dropout = nn.Dropout(0.1)
        self.head = nn.Linear(width, classes)
        self.contrast = nn.Linear(width, _VECTOR_SIZE) if contrastive else None
        self.urgency = nn.Parameter(torch.zeros(width, 1))
        self.interaction: Interaction | None = None

    def forward(self, pieces: Tensor, mask: Tensor, pooling: Tensor) -> dict[str, Tensor]:
        """Takes the fields of a Batch. Each output is [windows, words, ...]."""
        return self.heads(self.encode(pieces, mask)[-1], pooling)

    def encode(self, pieces: Tensor, mask: Tensor) -> list[Tensor]:
        """Each layer's vectors, from the lowest."""
        states = self.encoder(input_ids=pieces, attention_mask=mask, output_hidden_states=True)
        return [*states.hidden_states[1:-1], states.last_hidden_state]

    def heads(
        self, encoded: Tensor, pooling: Tensor, hints: Tensor | None = None
    ) -> dict[str, Tensor]:
        words = self.dropout(pooling @ encoded)
        real = pooling.sum(dim=2) > 0
        context, tags = self.tagger(words, lengths=real.sum(dim=1))
        outputs = {
            "words": words,
            "tags": tags[..., 0],  # the logit that the word is in the rationale
            "edges": tags[..., 1:],  # and that it is its first word, and its last
            "salience": self.attention(torch.cat([words, context], dim=2))[..., 0],
            "evidence": self.head(words),
            "urgency": words @ self.urgency,  # the word's evidence for the priority
        }
        if self.interaction:
            outputs = self.interaction(outputs, real, hints)
        return outputs | {"vectors": self.contrast(words)} if self.contrast else outputs


class Tagger(nn.Module):
    """A bidirectional GRU, as two of one direction so that neither reads padding first."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rightward = nn.GRU(width, _GRU_SIZE, batch_first=True)
        self.leftward = nn.GRU(width, _GRU_SIZE, batch_first=True)
        self.output = nn.Linear(2 * _GRU_SIZE, 3)

    def forward(self, words: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        places = torch.arange(words.shape[1], device=words.device)
        mirror = (places[:, None] + places == lengths[:, None, None] - 1).to(words.dtype)
        leftward = mirror @ self.leftward(mirror @ words)[0]
        context = torch.cat([self.rightward(words)[0], leftward], dim=2)
        return context, self.output(context)


# Below, tensors are [posts, words, ...], and `real` is false on padding.


def attend(salience: Tensor, real: Tensor) -> Tensor:
    """Equation 6.2."""
    return salience.masked_fill(~real, -torch.inf).softmax(dim=1)


def pool(weights: Tensor, values: Tensor) -> Tensor:
    """Equation 6.3."""
    return (weights[..., None] * values).sum(dim=1)


def tagging_loss(tags: Tensor, marked: Tensor, real: Tensor, asked: Tensor) -> Tensor:
    """Equation 6.1, over the posts for which a rationale was `asked`. Each counts alike."""
    losses = functional.binary_cross_entropy_with_logits(tags, marked, reduction="none")
    return _mean_where(asked, (losses * real).sum(dim=1) / real.sum(dim=1))


def edge_loss(edges: Tensor, marked: Tensor, real: Tensor) -> Tensor:
    """Not in the thesis: pointing at a rationale's two ends teaches the tagger where to stop."""
    ends = torch.stack([marked.argmax(dim=1), marked.cumsum(dim=1).argmax(dim=1)], dim=1)
    edges = edges.masked_fill(~real[..., None], -torch.inf)
    losses = functional.cross_entropy(edges, ends, reduction="none")
    return _mean_where(marked.any(dim=1), losses.mean(dim=1))


def alignment_loss(attention: Tensor, tags: Tensor, edges: Tensor, real: Tensor) -> Tensor:
    """Equation 6.4. It moves the attention, never the tagger's answer."""
    edges = edges.masked_fill(~real[..., None], -torch.inf)
    chances = torch.from_numpy(rationales.chances(tags.numpy(force=True), edges.numpy(force=True)))
    return 1 - functional.cosine_similarity(attention, chances.to(attention.device)).mean()


def class_loss(logits: Tensor, truth: Tensor, weights: Tensor, multi_label: bool) -> Tensor:
    """The first term of equation 6.5, or its binary form if a post has several classes."""
    if multi_label:
        losses = functional.binary_cross_entropy_with_logits(
            logits, truth, pos_weight=weights, reduction="none"
        )
        return losses.sum(dim=1).mean()
    return functional.cross_entropy(logits, truth, weight=weights)


def priority_loss(regressed: Tensor, targets: Tensor, given: Tensor) -> Tensor:
    """Not in the thesis: the squared error, over the posts for which a priority was `given`."""
    return _mean_where(given, (regressed - targets).square())


def contrastive_loss(posts: Tensor, rationales: Tensor) -> Tensor:
    """Equation 5.3: among all the vectors of a batch, each must find its other half."""
    vectors = functional.normalize(torch.cat([posts, rationales]))
    likeness = (vectors @ vectors.T / _CONTRAST_TEMPERATURE).fill_diagonal_(-torch.inf)
    partners = torch.arange(len(vectors), device=vectors.device).roll(len(posts))
    return functional.cross_entropy(likeness, partners)


def _mean_where(counted: Tensor, losses: Tensor) -> Tensor:
    return (losses * counted).sum() / counted.sum().clamp(min=1)
