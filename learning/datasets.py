"""A project's labels as learners take them. Class indices follow `Project.active_classes()`."""

from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

from django.db.models import Q

from annotation import priorities, queue
from annotation.languages import UNDETERMINED
from annotation.models import PostClass, Project, Split
from annotation.words import Tokens
from learning.interface import ClassInfo, Dataset, Example

MOST_UNLABELLED = 20_000


def class_info(classes: Sequence[PostClass]) -> list[ClassInfo]:
    return [
        ClassInfo(
            each.name,
            each.description,
            tuple(filter(None, map(str.strip, each.keywords.split(",")))),
            each.needs_rationale,
            tuple(filter(None, map(str.strip, each.examples.splitlines()))),
            each.actionable,
            each.title,
        )
        for each in classes
    ]


def examples(
    project: Project, classes: Sequence[PostClass], split: str, newest: int | None = None, *only: Q
) -> dict[int, Example]:
    """One split's labels by wording id, oldest first. A retired class's labels are left out."""
    index = {each.pk: position for position, each in enumerate(classes)}
    labels = project.labels.filter(*only, wording__split=split).order_by("-updated_at", "-pk")
    rows = labels.values_list(
        "pk",
        "wording__joined_tokens",
        "wording__language",
        "classes",
        "rationale",
        "priority",
        "hint",
    )
    answers = {each: each for each in project.hint_answers}  # any other hint is not learned
    return {
        pk: Example(
            tuple(joined.split()),
            known,
            rationale,
            priorities.SCORES.get(priority),
            answers.get(hint, ""),
            language=code,
        )
        for pk, joined, code, class_ids, rationale, priority, hint in reversed(list(rows[:newest]))
        if (known := tuple(sorted(index[each] for each in class_ids if each in index)))
    }


def unlabelled(project: Project, most: int) -> list[Tokens]:
    """A random sample of the texts that are not held out, which is the same each time."""
    pool = queue.unlabelled(project).filter(split=Split.TRAIN).order_by("digest")
    return [each.tokens for each in pool.only("joined_tokens")[:most]]


def dataset(project: Project, classes: Sequence[PostClass]) -> Dataset:
    return Dataset(
        classes=class_info(classes),
        train=list(examples(project, classes, Split.TRAIN).values()),
        valid=list(examples(project, classes, Split.VALID).values()),
        unlabelled=unlabelled(project, MOST_UNLABELLED),
        multi_label=project.multi_label,
    )


def describe(data: Dataset) -> dict[str, Any]:
    """What a version records of its data. Equal hashes mean equal training labels."""
    per_class = Counter(index for example in data.train for index in example.classes)
    content = sorted(map(repr, data.train))
    hints = sum(bool(example.hint) for example in data.train)
    return {
        "labels": len(data.train),
        "rationales": sum(example.rationale is not None for example in data.train),
        **({"hints": hints} if hints else {}),
        "valid": len(data.valid),
        "unlabelled": len(data.unlabelled),
        "per_class": {each.name: per_class[index] for index, each in enumerate(data.classes)},
        "per_language": dict(Counter(each.language or UNDETERMINED for each in data.train)),
        "hash": blake2b("\n".join(content).encode(), digest_size=8).hexdigest(),
    }
