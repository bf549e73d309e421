"""Decides, post by post, what is about an event, and learns from its own decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

from jobs.problem import Problem
from learning.interface import Embed
from monitoring.tracking import evidence, seen
from monitoring.tracking.memory import Memory
from monitoring.tracking.seen import Seen

STEP = 200  # posts between two updates of the memory
SAMPLE_EVERY = 20  # one post in so many is encoded whatever it says, to follow the background
OPENING_ROUNDS = 3
WORTH_ENCODING = 1.0  # the least weight of a post's best term; four in five fall short of it
CERTAIN = 10.0  # as a score


@dataclass
class Tracker:
    """Without `embed`, or until its memory has vectors, it is the graph filter alone."""

    memory: Memory
    embed: Embed | None = None
    step: list[Seen] = field(default_factory=list)  # judged, and not yet learned from

    @classmethod
    def seeded(cls, seeds: Sequence[str], embed: Embed | None = None) -> "Tracker":
        posts = [post for post in map(seen.read, seeds) if post.terms]
        if not posts:
            raise Problem(
                "There are no seed posts with words to track. Give some 50 posts that are about "
                "the event."
            )
        memory = Memory.of(posts)
        return cls(memory.with_vectors(embed) if embed else memory, embed)

    def scores(self, texts: Sequence[str]) -> list[float]:
        """The log-odds that each of the next posts is about the event. Above 0, keep it."""
        scores: list[float] = []
        while (start := len(scores)) < len(texts):
            done, opening = len(self.step), not self.memory.ratio.seen
            posts = [seen.read(text) for text in texts[start : start + STEP - done]]
            for place, post in enumerate(posts, done):
                post.sampled = opening or place % SAMPLE_EVERY == 0
            if opening:
                self.step = self._opening(self.step + posts)
            else:
                self.step = self.step + self._judged(posts, self.memory)
            scores += [post.score for post in self.step[done:]]
            if len(self.step) == STEP:
                self.memory, self.step = self.memory.after(self.step), []
        return scores

    def teach(self, text: str) -> None:
        """Learn at once that this post is about the event."""
        post = seen.read(text)
        if not post.terms:
            return
        if self.embed and self.memory.centre:
            seen.encode([post], self.embed)
        self.memory = self.memory.taught(post)
        self.step = [each for each in self.step if each.tokens != post.tokens]

    def _opening(self, posts: list[Seen]) -> list[Seen]:
        """The first posts are their own background, of which any share may be about the event.

        So they are judged against those that have no keyword, and then against those rejected.
        """
        keywords = evidence.keywords(self.memory)
        for post in posts:
            keyed = any(word in term for word in keywords for term in post.terms)
            post.score = CERTAIN if keyed else -CERTAIN
        if self.embed and self.memory.centre:
            seen.encode(posts, self.embed)
        for _ in range(OPENING_ROUNDS):
            posts = self._judged(posts, self.memory.against(posts))
        return posts

    def _judged(self, posts: Sequence[Seen], memory: Memory) -> list[Seen]:
        scores, best_term, relevance, ratio = evidence.by_graphs(posts, memory)
        if self.embed and memory.centre:
            doubtful = best_term > WORTH_ENCODING
            wanted = [post for post, it in zip(posts, doubtful, strict=True) if it or post.sampled]
            seen.encode(wanted, self.embed)
            if doubtful.any():
                scores[doubtful] += evidence.by_encoder(list(compress(posts, doubtful)), memory)
        numbers = zip(posts, scores.tolist(), relevance.tolist(), ratio.tolist(), strict=True)
        for post, score, its_relevance, its_ratio in numbers:
            post.relevance, post.ratio = its_relevance, its_ratio
            post.score = max(score, CERTAIN) if post.tokens in memory.vouched else score
        return list(posts)
