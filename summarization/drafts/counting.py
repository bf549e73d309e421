"""What each number in a text counts, so that one can't pass from the dead to the injured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from summarization.drafts.statements import Clause, Word
from summarization.summarizers.figures import MEASURES


@dataclass
class Count:
    number: Word
    measure: str  # such as "dead", if it has one
    things: list[str]  # the other terms of the phrase that it begins
    before: list[str]
    around: set[str]  # the terms of its clause, as far as the next number on either side
    counted: str  # the term straight after it, unless that is its measure


def in_clauses(clauses: Sequence[Clause]) -> list[Count]:
    return [count for clause in clauses for count in _in_clause(clause)]


def is_among(said: Count, written: Sequence[Count]) -> bool:
    """Whether a post has the same number, of the same thing, in the same place."""
    for own in written:
        rivals = [
            each.around
            for each in written
            if each.number != own.number
            and (each.measure, each.counted) == (own.measure, own.counted)
        ]
        if _same(said, own) and all((said.around - own.around).isdisjoint(e) for e in rivals):
            return True
    return False


def _same(said: Count, own: Count) -> bool:
    if (said.number.term, said.measure) != (own.number.term, own.measure):
        return False
    if said.number.negated != own.number.negated or own.number.doubted > said.number.doubted:
        return False
    if own.measure and own.counted and own.counted not in said.around:
        return False  # "12 cows killed" is not "12 killed"
    if said.counted and said.counted not in (own.things or own.before):
        return False
    return own.around.issuperset(said.things or ([] if said.measure else said.before[-1:]))


def _in_clause(clause: Clause) -> Iterator[Count]:
    numbers = [at for at, word in enumerate(clause) if word.number]
    if not numbers:
        return
    before = [word.term for word in clause[: numbers[0]] if word.term]
    for at, end in pairwise([*numbers, len(clause)]):
        tail = [word.term for word in clause[at + 1 : end]]
        earlier, stated = [each for each in before if each in MEASURES], list(filter(None, tail))
        # In "kills 12 injures 40", each measure belongs to the number after it.
        handed_on = bool(earlier and end < len(clause) and stated and stated[-1] in MEASURES)
        phrase = list(takewhile(bool, tail[: tail.index(stated[-1])] if handed_on else tail))
        measure = next((each for each in [*phrase, *earlier[::-1]] if each in MEASURES), "")
        things = [each for each in phrase if each not in MEASURES]
        counted = phrase[0] if phrase and phrase[0] in things else ""
        yield Count(clause[at], measure, things, before, {*before, *stated}, counted)
        before = [each for each in stated if each != measure]
