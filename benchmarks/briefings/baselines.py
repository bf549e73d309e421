"""Summarizers that use no labels. Each takes distinct posts and a limit, and gives some posts."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import spacy

from summarization.summarizers import coverage, graphs, parser, terms
from summarization.summarizers.candidates import Candidate

Posts = Sequence[Candidate]
LEXRANK_OVERLAP = 0.5
CONTENT = ("NOUN", "PROPN", "VERB", "NUM")


def by_chance(posts: Posts, limit: int, seed: int) -> Posts:
    return _filled(random.Random(seed).sample(posts, len(posts)), limit)


def lexrank(posts: Posts, limit: int) -> Posts:
    """The most central posts, without those that share half their terms with a better one."""
    order = np.argsort(-graphs.lexrank([each.terms for each in posts]), kind="stable")
    return _filled((posts[at] for at in order), limit, LEXRANK_OVERLAP)


def cowts(posts: Posts, limit: int) -> Posts:
    """Coverage of nouns, verbs and numerals by tf-idf, and a point for each post."""
    tagged = _tagger().pipe(" ".join(parser.spelled(each.text)) for each in posts)
    content = [terms.of(word.lower_ for word in own if word.pos_ in CONTENT) for own in tagged]
    texts = Counter(term for own in content for term in own)
    copies: Counter[str] = Counter()
    for post, own in zip(posts, content, strict=True):
        copies.update(dict.fromkeys(own, post.copies))
    weights = {
        term: (1 + math.log(copies[term])) * math.log(len(posts) / count)
        for term, count in texts.items()
    }
    lengths = [each.length for each in posts]
    model = coverage.Coverage.of(lengths, [1] * len(posts), content, weights, limit)
    return [posts[at] for at in coverage.solve(model).chosen]


def _filled(ranked: Iterable[Candidate], limit: int, overlap: float = math.inf) -> Posts:
    chosen: list[Candidate] = []
    for post in ranked:
        shared = (len(post.terms & each.terms) / max(len(post.terms), 1) for each in chosen)
        if post.length <= limit and all(share < overlap for share in shared):
            chosen.append(post)
            limit -= post.length
    return chosen


@cache
def _tagger() -> spacy.Language:
    return spacy.load(parser.MODEL, exclude=["parser", "ner", "lemmatizer"])
