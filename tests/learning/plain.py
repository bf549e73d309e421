"""The story's posts as plain learners take them, and an encoder that needs no weights."""

from zlib import crc32

import numpy as np

from annotation import words
from learning.interface import ClassInfo, Dataset, Example
from tests import story

CLASSES = [ClassInfo(name) for name in story.PHRASES]
DAMAGE, NEEDS, IRRELEVANT = range(3)


def embed(texts):
    """Texts are as close as the words that they share."""
    vectors = np.zeros((len(texts), 256), np.float32)
    for row, tokens in zip(vectors, texts, strict=True):
        np.add.at(row, [crc32(token.encode()) % 256 for token in tokens], 1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def examples(count, first=0):
    made = []
    for record in story.records(count, first=first):
        answer = record.answers[0]
        marked = words.overlapping(words.read_words(record.text), answer.rationales)
        label = list(story.PHRASES).index(answer.labels[0])
        made.append(Example(words.tokens(record.text), (label,), marked))
    return made


def dataset(count):
    return Dataset(CLASSES, examples(count))


def example(text, *classes, rationale=None):
    return Example(words.tokens(text), classes, rationale)


def answers(model, *texts):
    return [reading.classes for reading in model.read([words.tokens(text) for text in texts])]
