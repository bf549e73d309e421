"""What every way of summarizing takes: a distinct text, with what is known about it."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, Self

from annotation.words import Tokens
from summarization.summarizers import terms


class Pair(NamedTuple):
    """A noun and the verb that goes with it, as lemmas and as token indices."""

    noun: str
    verb: str
    noun_at: int
    verb_at: int


@dataclass(eq=False)
class Candidate:
    id: int
    text: str
    tokens: Tokens
    time: datetime | None = None  # when it was first posted
    copies: int = 1
    classes: tuple[int, ...] = ()
    rationale: tuple[int, ...] | None = None
    weight: float = 1.0  # how much it deserves a place; 1 is a sure post of the weightiest class
    pairs: tuple[Pair, ...] = ()
    pinned: bool = False
    barred: bool = False  # neither it nor a rewording of it may appear
    rumour: bool = False
    old: bool = False  # the reader has had the chance to see it
    shown: bool = False  # the reader has seen it

    @cached_property
    def length(self) -> int:
        return terms.word_count(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms.of(self.tokens)

    @cached_property
    def rationale_terms(self) -> frozenset[str]:
        """Its rationale's words and all its numerals. With no rationale, every content word."""
        if not self.rationale:
            return self.terms
        marked = terms.of(self.tokens[index] for index in self.rationale)
        return marked.union(filter(terms.is_numeral, self.terms))

    def as_shown(self) -> Self:
        return replace(self, old=True, shown=True, pinned=False)

    @property
    def order(self) -> tuple[float, int]:
        """Sorts by time, and by arrival where that is unknown."""
        return self.time.timestamp() if self.time else float("inf"), self.id
