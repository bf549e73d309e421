"""What a tracker knows of its event and its stream. It never changes: learning makes another."""

from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np

from annotation.words import Tokens
from learning.interface import Embed
from monitoring.tracking import seen
from monitoring.tracking.deviations import Spread
from monitoring.tracking.graph import Numbers, TermGraph, Terms
from monitoring.tracking.seen import Seen

# Only scores beyond these teach. Otherwise each doubtful post would draw the next one after it.
SURELY_ABOUT, SURELY_NOT = 3, -2
MOST_SEEDS = 500
MOST_RESCUED = 100
EVENT_POSTS = 300
BACKGROUND_POSTS = 3000
CENTRE_POSTS = 500
EVERYDAY = 30  # how many of them the invented chatter counts as
SHARE_POSTS = 1000
# A graph is ranked again once this share of its posts is new. The background changes slowly.
EVENT_SLACK, BACKGROUND_SLACK = 0.08, 0.75
COINCIDENCE = 0.7  # of the posts that hold a term, this many are put down to chance
# The importance that one rescued post adds to each of its terms, and that all of them share.
RESCUE_WEIGHT, RESCUES_WEIGHT = 0.06, 0.5

Window = tuple[Seen, ...]
Item = TypeVar("Item")
_WINDOWS = ("seeds", "rescued", "kept")
_GRAPHS = ("event", "background")
_SPREADS = ("share", "relevance", "ratio")
_PRIOR_SHARE, _UNKNOWN = Spread(10, 0.1), Spread()
_text = attrgetter("tokens")


@dataclass(frozen=True)
class Memory:
    seeds: Window
    event: TermGraph
    background: TermGraph
    rescued: Window = ()
    kept: Window = ()
    unranked: int = 0  # how many kept posts are not yet in the event's graph
    waiting: tuple[tuple[str, ...], ...] = ()  # rejected, and not yet in the background's
    centre: tuple[float, ...] = ()  # the background's mean vector, once the encoder is at hand
    centred: int = 0  # how many posts that is the mean of
    share: Spread = _PRIOR_SHARE  # of the stream that is about the event
    relevance: Spread = _UNKNOWN  # of the event's posts
    ratio: Spread = _UNKNOWN  # of all posts

    @classmethod
    def of(cls, seeds: Sequence[Seen]) -> "Memory":
        distinct = _latest(seeds, MOST_SEEDS, _text)
        event = TermGraph([post.terms for post in distinct])
        relevance = Spread().including(event.relevance(Terms(event.posts)))
        return cls(distinct, event, _background(()), relevance=relevance)

    @cached_property
    def vouched(self) -> frozenset[Tokens]:
        """The texts that a person said are about the event."""
        return frozenset(post.tokens for post in self.seeds + self.rescued)

    @cached_property
    def importance(self) -> Numbers:
        """Of each term of the event's graph.

        A rescued post shares few words with the event, so hardly any rank flows to its terms.
        """
        event = self.event
        ranked = event.importance * (1 - COINCIDENCE / event.holders.clip(1))
        taught = event.nodes(Terms([post.terms for post in self.rescued]))
        weight = min(RESCUE_WEIGHT, RESCUES_WEIGHT / max(len(self.rescued), 1))
        return ranked + weight * np.bincount(taught, minlength=event.size)

    def after(self, step: Sequence[Seen]) -> "Memory":
        """With these judged posts in it, and without the oldest."""
        kept = [post for post in step if post.score > 0]
        new = [
            post for post in kept if post.score > SURELY_ABOUT and post.tokens not in self.vouched
        ]
        relevances = np.array([post.relevance for post in kept])
        memory = replace(
            self.against(step),
            kept=_latest([*self.kept, *new], EVENT_POSTS, _text),
            unranked=self.unranked + len(new),
            relevance=self.relevance.including(relevances, EVENT_POSTS),
        )
        moved = memory.unranked >= EVENT_SLACK * len(self.seeds + self.kept)
        return memory._ranked() if moved else memory

    def against(self, step: Sequence[Seen]) -> "Memory":
        """With what these judged posts say of the stream, and nothing new of the event."""
        others = [post for post in step if post.score < SURELY_NOT]
        background, waiting = self.background, (*self.waiting, *(post.terms for post in others))
        if len(waiting) >= BACKGROUND_SLACK * len(self._rejected):
            background, waiting = _background([*self._rejected, *waiting]), ()
        return replace(
            self._centred_on([post for post in others if post.sampled]),
            background=background,
            waiting=waiting,
            share=self.share.including(np.array([post.score > 0 for post in step]), SHARE_POSTS),
            ratio=self.ratio.including(np.array([post.ratio for post in step]), BACKGROUND_POSTS),
        )

    def taught(self, post: Seen) -> "Memory":
        """With a post that a person rescued."""
        return replace(
            self,
            rescued=_latest([*self.rescued, post], MOST_RESCUED, _text),
            background=_background([terms for terms in self._rejected if terms != post.terms]),
            waiting=tuple(terms for terms in self.waiting if terms != post.terms),
        )._ranked()

    def without(self, gone: Container[tuple[str, ...]]) -> "Memory | None":
        """Without the posts that have these terms. None if that leaves no post of the event."""
        seeds, rescued, kept = (
            tuple(post for post in getattr(self, name) if post.terms not in gone)
            for name in _WINDOWS
        )
        held = (*self.event.posts, *self._rejected, *self.waiting)
        if kept == self.kept and not any(terms in gone for terms in held):
            return self
        if not seeds:  # the posts that followed them now stand for the event
            seeds, rescued, kept = rescued + kept, (), ()
        if not seeds:
            return None
        return replace(
            self,
            seeds=seeds,
            rescued=rescued,
            kept=kept,
            background=_background([terms for terms in self._rejected if terms not in gone]),
            waiting=tuple(terms for terms in self.waiting if terms not in gone),
        )._ranked()

    def with_vectors(self, embed: Embed) -> "Memory":
        """With every post of the event read by the encoder."""
        seeds, rescued, kept = (seen.encoded(getattr(self, name), embed) for name in _WINDOWS)
        memory = replace(self, seeds=seeds, rescued=rescued, kept=kept)
        if self.centre:
            return memory
        return replace(memory._centred_on(seen.encoded(seen.everyday(), embed)), centred=EVERYDAY)

    def as_json(self) -> dict[str, Any]:
        return {
            **{name: [post.as_json() for post in getattr(self, name)] for name in _WINDOWS},
            **{name: getattr(self, name).posts for name in _GRAPHS},
            **{name: list(getattr(self, name)) for name in _SPREADS},
            **{name: getattr(self, name) for name in ("unranked", "waiting", "centre", "centred")},
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Memory":
        parts: dict[str, Any] = {
            **{name: tuple(map(Seen.from_json, fields[name])) for name in _WINDOWS},
            **{name: TermGraph(list(map(tuple, fields[name]))) for name in _GRAPHS},
            **{name: Spread(*fields[name]) for name in _SPREADS},
            "waiting": tuple(map(tuple, fields["waiting"])),
            "centre": tuple(fields["centre"]),
        }
        return cls(**fields | parts)

    @property
    def _rejected(self) -> Sequence[tuple[str, ...]]:
        return self.background.posts[len(seen.everyday()) :]

    def _ranked(self) -> "Memory":
        posts = self.seeds + self.rescued + self.kept
        return replace(self, event=TermGraph([post.terms for post in posts]), unranked=0)

    def _centred_on(self, posts: Sequence[Seen]) -> "Memory":
        if not any(post.vector for post in posts):
            return self
        vectors, earlier = seen.vectors(posts), min(self.centred, CENTRE_POSTS)
        total = vectors.sum(axis=0) + earlier * np.array(self.centre or 0)
        count = earlier + len(vectors)
        return replace(self, centre=tuple((total / count).tolist()), centred=count)


def _background(rejected: Sequence[tuple[str, ...]]) -> TermGraph:
    everyday = [post.terms for post in seen.everyday()]
    return TermGraph([*everyday, *_latest(rejected, BACKGROUND_POSTS, tuple)])


def _latest(items: Sequence[Item], most: int, key: Callable[[Item], Hashable]) -> tuple[Item, ...]:
    """A text counts once, however often it is reposted."""
    newest_first = {key(item): item for item in reversed(items)}
    return tuple(newest_first.values())[:most][::-1]
