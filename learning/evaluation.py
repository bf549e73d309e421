"""A version's scores on the project's held-out posts, or on a labelled file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached

from annotation import bulk, classes, draws, languages, priorities, settling, words
from annotation.models import Split
from annotation.records import Record
from annotation.words import Tokens
from jobs.problem import Problem
from learning import datasets, metrics
from learning.interface import Example, Model, Reading
from learning.serving import Served

MOST_HELD_OUT = 3000  # more would narrow an interval by little, and slow every training


@dataclass
class _Remembering:
    """A `Model` that reads no text twice, as held-out posts are scored again when a few are new."""

    served: Served

    def read(self, texts: Sequence[Tokens]) -> list[Reading]:
        known = _readings(self.served.version.folder, self.served.basis, len(self.served.classes))
        new = [text for text in texts if text not in known]
        known.update(zip(new, self.served.read(new), strict=True))
        return [known[text] for text in texts]


@cached(LRUCache(maxsize=2), lock=Lock())
def _readings(folder: str, basis: int, classes: int) -> dict[Tokens, Reading]:
    return {}


def held_out(served: Served, split: str) -> list[Example]:
    project = served.version.project
    return list(datasets.examples(project, served.classes, split, MOST_HELD_OUT).values())


def on_split(served: Served, split: str) -> dict[str, Any] | None:
    """None while the split has no labels."""
    examples = held_out(served, split)
    return _scores(served, _Remembering(served), examples) if examples else None


def on_test_posts(served: Served) -> dict[str, Any]:
    if scores := on_split(served, Split.TEST):
        return scores
    raise Problem(
        f"{served.version.project} has no labelled test posts yet. Label more posts, as some are "
        "set aside, or evaluate on a labelled file."
    )


def on_records(served: Served, records: Sequence[Record]) -> dict[str, Any]:
    """`trained_on` counts the posts whose text is among the project's training labels."""
    project = served.version.project
    names = dict.fromkeys(name for r in records for answer in r.answers for name in answer.labels)
    position = {each.pk: index for index, each in enumerate(served.classes)}
    found = zip(names, classes.named(project, names), strict=True)
    index = {name: position[each.pk] for name, each in found if each.pk in position}

    labelled = [(r, e) for r in records for e in examples_of([r], index, project.multi_label)]
    examples = [example for _, example in labelled]
    events = [str(record.metadata.get("event", "")) for record, _ in labelled]
    if not examples:
        raise Problem("The file has no labelled posts to evaluate on. Give its posts a `label`.")

    digests = [draws.digest(" ".join(example.tokens)) for example in examples]
    trained = project.wordings.filter(split=Split.TRAIN, label__isnull=False)
    seen = set(trained.filter(digest__in=bulk.among(digests)).values_list("digest", flat=True))
    trained_on = sum(each in seen for each in digests)
    return _scores(served, served, examples, events) | {"trained_on": trained_on}


def examples_of(
    records: Sequence[Record], index: dict[str, int], multi_label: bool
) -> list[Example]:
    """The labelled records, each with its answers settled. `index` is by class name."""
    examples = []
    for record in records:
        opinions = [
            settling.Opinion(
                known,
                settling.token_indices(record.text, answer.rationales),
                priority=answer.priority,
            )
            for answer in record.answers
            if (known := tuple(sorted({index[name] for name in answer.labels if name in index})))
        ]
        if opinions:
            verdict = settling.verdict(opinions, multi_label)
            tokens, priority = words.tokens(record.text), priorities.SCORES.get(verdict.priority)
            language = languages.of(" ".join(tokens), record.language)
            examples.append(
                Example(tokens, verdict.classes, verdict.rationale, priority, language=language)
            )
    return examples


def _scores(
    served: Served, model: Model, examples: Sequence[Example], events: Sequence[str] = ()
) -> dict[str, Any]:
    info, multi_label = datasets.class_info(served.classes), served.version.project.multi_label
    return asdict(metrics.evaluate(model, examples, info, multi_label, events))
