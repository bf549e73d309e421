"""Finds the posts that a written sentence rests on, or the reason to drop it.

T5 writes names in lower case too, so a name can't be told from any other word. Every word that
says something must therefore be in the post. A sentence made of two posts must have a half from
each: otherwise one post's number could be given another's town.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import regex

from summarization.drafts import counting, statements

FEWEST_TERMS = 2
MOST_CITED = 3
REASONS = {
    "number": "a number that its post lacks, or gives for something else",
    "word": "a name or another word that no one post has",
    "denial": "a “no” or a doubt that was added or lost",
    "fragment": "too few words to say anything",
}

_JOINT = regex.compile(r";|,? (?:and|but|while) ")


class Verdict(NamedTuple):
    posts: list[int]  # indices
    reason: str = ""  # a key of REASONS, if there are none


class Text:
    """A post or a sentence, read once."""

    def __init__(self, text: str) -> None:
        self.clauses = statements.read(text)
        self.words = [word for clause in self.clauses for word in clause if word.term]
        self.terms = {word.term for word in self.words if not word.number}
        self.stated = {(word.term, word.negated, word.doubted) for word in self.words}

    @cached_property
    def counts(self) -> list[counting.Count]:
        return counting.in_clauses(self.clauses)

    def fault_in(self, sentence: "Text") -> str:
        """Why this post does not bear the sentence out, if it doesn't."""
        if not sentence.terms <= self.terms:
            return "word"
        for word in sentence.words:
            # A sentence may be less sure than its post, and never more.
            forms = {(word.term, word.negated, False), (word.term, word.negated, word.doubted)}
            if not word.number and forms.isdisjoint(self.stated):
                return "denial"
        if not all(counting.is_among(each, self.counts) for each in sentence.counts):
            return "number"
        return ""


def check(sentence: str, posts: Sequence[Text]) -> Verdict:
    whole = _by_one_post(sentence, posts)
    for joint in _JOINT.finditer(sentence) if not whole.posts else ():
        halves = sentence[: joint.start()], sentence[joint.end() :]
        first, second = (_by_one_post(each, posts).posts for each in halves)
        if first and second and first[0] != second[0]:
            return Verdict([first[0], second[0]])
    return whole


def _by_one_post(sentence: str, posts: Sequence[Text]) -> Verdict:
    said = Text(sentence)
    if len(said.words) < FEWEST_TERMS or not said.terms:
        return Verdict([], "fragment")
    faults = [post.fault_in(said) for post in posts]
    if bearing := [index for index, fault in enumerate(faults) if not fault]:
        return Verdict(bearing[:MOST_CITED])
    return Verdict([], next((each for each in ("number", "denial") if each in faults), "word"))
