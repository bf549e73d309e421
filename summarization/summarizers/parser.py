"""Noun-verb pairs from spaCy's English dependency parser, which is loaded only when it is used."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import accumulate
from typing import Any

from annotation import words
from annotation.languages import ENGLISH, UNKNOWN
from annotation.words import unescaped
from summarization.summarizers import terms
from summarization.summarizers.candidates import Pair

MODEL = "en_core_web_sm"
HOW_TO_GET = (
    "Sub-events need spaCy’s English parser (13 MB), which is not installed. In Tocsin’s "
    f"environment, run “python -m spacy download {MODEL}”."
)

_ARGUMENTS = {"nsubj", "nsubjpass", "dobj"}
# These verbs say who spoke or that something is so, not what happened.
_EMPTY_VERBS = frozenset(
    """be have do say tell report get go make take know think want hope pray see watch read look
    show call come keep let use give follow expect thank""".split()  # noqa: SIM905
)


def available() -> bool:
    return find_spec(MODEL) is not None


def reads(language: str) -> bool:
    """A post of unknown language is taken for English."""
    return language in (UNKNOWN, ENGLISH)


def pairs(texts: Sequence[str]) -> Iterator[tuple[Pair, ...]]:
    """Each text's pairs. The parser reads its words in their own case, without links or "#"."""
    written = [spelled(text) for text in texts]
    documents = _pipeline().pipe((" ".join(own) for own in written), batch_size=64)
    for own, document in zip(written, documents, strict=True):
        starts = [0, *accumulate(len(word) + 1 for word in own)]
        found = {}
        for noun, verb in _linked(document):
            lemmas = noun.lemma_.lower(), verb.lemma_.lower()
            at = [bisect_right(starts, token.idx) - 1 for token in (noun, verb)]
            telling = all(lemma.isalpha() and terms.in_token(lemma) for lemma in lemmas)
            if telling and lemmas[1] not in _EMPTY_VERBS and at[0] != at[1]:
                found[lemmas] = Pair(*lemmas, *at)
        yield tuple(found.values())


@cache
def _pipeline() -> Any:
    import spacy

    return spacy.load(MODEL, exclude=["ner"])


def spelled(text: str) -> list[str]:
    """A string for each token, with the punctuation that follows it."""
    return [
        unescaped(text[start:end]).replace("#", "") + text[end : end + 1].strip()
        for start, end, _ in words.read_words(text)
    ]


def _linked(document: Any) -> Iterator[tuple[Any, Any]]:
    for token in document:
        if token.pos_ in ("NOUN", "PROPN"):
            role = token
            while role.dep_ == "conj":  # "roads and bridges closed"
                role = role.head
            if role.dep_ in _ARGUMENTS and role.head.pos_ == "VERB":
                yield token, role.head
        # Headlines leave out "is", and "bridge washed away" then reads as a noun with a clause.
        elif token.pos_ == "VERB" and token.dep_ == "acl" and token.head.pos_ in ("NOUN", "PROPN"):
            yield token.head, token
