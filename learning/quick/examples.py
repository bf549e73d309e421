"""What the quick learner is taught, besides the labels as they are."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from annotation import words
from learning.interface import ClassInfo, Example

_PRIOR_WEIGHT = 3.0  # in labels, of each of the four things that describe a class


def priors(classes: Sequence[ClassInfo]) -> tuple[list[Example], list[float]]:
    """Each class's name, description, keywords and typical posts as examples, and their weights."""
    examples, weights = [], []
    for index, info in enumerate(classes):
        name = re.sub(r"[_-]|(?<=[a-z])(?=[A-Z])", " ", info.name)
        description = [info.description] if info.description else []
        for texts in ([name], description, info.keywords, info.examples):
            examples += [Example(words.tokens(text), (index,)) for text in texts]
            weights += [_PRIOR_WEIGHT / len(texts) for _ in texts]
    return examples, weights


def rationale_alone(example: Example) -> Example:
    return Example(tuple(example.tokens[i] for i in example.rationale or ()), example.classes)


def sample(examples: Sequence[Example], most: int) -> Sequence[Example]:
    """At most that many: the last ones of each class in turn, so a rare class loses none."""
    if len(examples) <= most:
        return examples
    seen: Counter[int] = Counter()
    turns: list[int] = []
    for example in reversed(examples):
        seen.update(example.classes)
        turns.append(min((seen[index] for index in example.classes), default=len(turns)))
    return [examples[-1 - back] for back in np.argsort(turns, kind="stable")[:most]]
