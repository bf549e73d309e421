"""The `refit` job: fits the quick learner to the latest labels, and replaces the queue."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from cachetools import LRUCache
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation import bulk, priorities, queue, readers
from annotation.models import Annotation, PostClass, Project, Split, Wording
from annotation.words import Tokens
from jobs.models import Job
from jobs.problem import Problem
from jobs.runner import Report
from learning import (
    assessment,
    choices,
    datasets,
    predictions,
    retraining,
    serving,
    top_up,
    vectors,
)
from learning.interface import Dataset, Embed, Example, Floats
from learning.models import Prediction
from learning.selection import planner, strategies
from learning.selection.budget import Budget
from learning.selection.planner import Adviser, Guess, Planner
from learning.serving import Served

NEWEST_LABELS = 2 * planner.MOST_LABELS
MOST_VALID = 300
DOUBTED = 16
NEWEST = 48
BY_QUICK = "the quick model"


@dataclass
class _Memory:
    """What a worker keeps between refits. Losing it costs one slower refit."""

    planner: Planner
    cursor: int | None = None  # the digest at which the last slice ended


_memories: LRUCache[tuple[object, ...], _Memory] = LRUCache(maxsize=8)


def run(job: Job, report: Report) -> None:
    project = Project.objects.get(pk=job.project_id)
    choices.fetch_encoder(project)
    retraining.consider(project)
    assessment.consider(project)
    classes = project.active_classes()
    if not classes or not _open(project.wordings.all()).exists():
        return
    report("Choosing the next posts", 0)
    try:
        _refill(project, classes, _memory(project, vectors.embedder(project)))
    except Problem:
        # Such as an encoder that can't be downloaded. Words alone still beat a random order.
        _refill(project, classes, _memory(project, None))
        raise


def _memory(project: Project, embed: Embed | None) -> _Memory:
    key = (project.pk, project.created_at, embed and choices.encoder(project))
    return _memories.setdefault(key, _Memory(Planner(embed or _no_vectors)))


def _no_vectors(texts: Sequence[Tokens]) -> Floats:
    return np.zeros((len(texts), 1), np.float32)


def _refill(project: Project, classes: list[PostClass], memory: _Memory) -> None:
    served = _fine_tuned(project)
    working = memory.planner.working
    taken = set(queue.taken(project).values_list("wording", flat=True))
    # In a large pool, the sample would take hours to come to the posts that have just arrived.
    newest = project.wordings.order_by("-pk").values_list("pk", "joined_tokens")[:NEWEST]
    working.promising |= _texts(newest)
    if served:
        working.promising |= _doubted(served)
    # By id alone: given the project too, SQLite walks the project's whole index.
    still_open = _open(Wording.objects.filter(pk__in=bulk.among(working.texts)))
    if read := readers.wanted_now(project):
        still_open = still_open.filter(language__in=read)
    working.drop((working.texts.keys() - set(still_open.values_list("pk", flat=True))) | taken)
    memory.planner.refit(_labels(project, classes), *_next_slice(project, memory, taken, read))

    adviser = Adviser(partial(_stored_scores, served), _freshness(served)) if served else None
    strategy = strategies.named(project.strategy)
    picks = memory.planner.shortlist(strategy, _budget(project), adviser)
    sent = queue.wanting_suggestions(project).values_list("wording", "wording__joined_tokens")
    guesses = memory.planner.guesses(_texts(sent[: planner.SHORTLIST]), adviser)
    picked = {each.key: each.guess for each in picks}
    pool = _open(project.wordings.exclude(pk__in=bulk.among(taken)))
    more = top_up.picks(project, pool, picked, memory.planner, adviser)
    suggestions = _suggestions(guesses | picked | more, classes, served)
    queue.refill(
        project,
        [queue.Pick(p.key, p.reason, p.wants_rationale, suggestions[p.key]) for p in picks]
        + [queue.Pick(key, top_up.REASON, None, suggestions[key]) for key in more],
    )
    queue.suggest(project, {key: suggestions[key] for key in guesses})


def _open(wordings: QuerySet[Wording]) -> QuerySet[Wording]:
    """Those that can be picked. Skipped posts stay puzzling, and would soon fill the shortlist."""
    skips = Annotation.objects.filter(wording=OuterRef("pk"), current=True, classes=())
    return wordings.filter(~Exists(skips), split=Split.TRAIN, label=None)


def _texts(rows: QuerySet) -> dict[int, Tokens]:
    return {pk: tuple(joined.split()) for pk, joined in rows}


def _labels(project: Project, classes: Sequence[PostClass]) -> Dataset:
    train = datasets.examples(project, classes, Split.TRAIN, NEWEST_LABELS)
    if project.tally.labels > NEWEST_LABELS:
        train = _older_of_scarce_classes(project, classes, train) | train
    valid = datasets.examples(project, classes, Split.VALID, MOST_VALID)
    info = datasets.class_info(classes)
    return Dataset(info, [*train.values()], [*valid.values()], multi_label=project.multi_label)


def _older_of_scarce_classes(
    project: Project, classes: Sequence[PostClass], newest: Mapping[int, Example]
) -> dict[int, Example]:
    """The newest labels can miss a rare class, or most classes of a file that was sorted."""
    counts = Counter(index for example in newest.values() for index in example.classes)
    share = planner.MOST_LABELS // len(classes)
    older: dict[int, Example] = {}
    for index, each in enumerate(classes):
        if counts[index] < share:
            own = project.labels.filter(classes__has=each.pk).values("pk")[: 2 * share]
            older |= datasets.examples(project, classes, Split.TRAIN, share, Q(pk__in=own))
    return older


def _next_slice(
    project: Project, memory: _Memory, taken: set[int], read: Collection[str]
) -> tuple[dict[int, Tokens], set[int]]:
    """The pool's next texts in the digests' random order, and those of them that have a vector.

    Only those in the languages that are `read` are kept, if there are any.
    """
    pool = _open(project.wordings.all()).order_by("digest")
    columns = pool.values_list("pk", "joined_tokens", "vector__encoder", "language", "digest")
    rows: list[tuple[int, str, str | None, str, int]] = []
    if memory.cursor is not None:
        rows += columns.filter(digest__gt=memory.cursor)[: planner.SLICE]
    if len(rows) < planner.SLICE:
        rows += columns[: planner.SLICE - len(rows)]
    memory.cursor = rows[-1][-1] if rows else None
    encoder = choices.encoder(project)
    fresh = {
        pk: tuple(joined.split())
        for pk, joined, _, language, _ in rows
        if pk not in taken and (not read or language in read)
    }
    return fresh, {pk for pk, _, made_by, _, _ in rows if made_by == encoder}


def _budget(project: Project) -> Budget:
    """Counts the posts that people hold as answered, since their cards already ask."""
    project.tally.refresh_from_db()
    held = queue.taken(project).filter(holder__isnull=False).values_list("wants_rationale")
    labels = project.tally.labels + len(held)
    used = project.tally.rationales + sum(wanted for (wanted,) in held)
    return Budget(project.rationale_share, project.rationale_count, labels, used)


def _fine_tuned(project: Project) -> Served | None:
    """The live model, unless it is a quick one, which would only be this learner's past self."""
    served = serving.answering(project)
    return served if served and served.version.kind != "quick" else None


def _freshness(served: Served) -> float:
    now = served.version.project.tally.revision
    return min((served.version.revision + 1) / (now + 1), 1)


def _doubted(served: Served) -> dict[int, Tokens]:
    """The texts of the whole pool that the fine-tuned model is least sure of."""
    is_open = Exists(_open(Wording.objects.filter(pk=OuterRef("pk"))))
    stored = served.version.project.predictions.filter(is_open).order_by("confidence")
    return _texts(stored.values_list("pk", "wording__joined_tokens")[:DOUBTED])


def _stored_scores(served: Served, keys: Collection[int]) -> dict[int, Floats]:
    stored = Prediction.objects.filter(basis=served.basis, pk__in=bulk.among(keys))
    ids = [str(each.pk) for each in served.classes]
    return {
        pk: np.array([scores.get(each, 0) for each in ids], np.float32)
        for pk, scores in stored.values_list("pk", "scores")
    }


def _suggestions(
    guesses: Mapping[int, Guess], classes: Sequence[PostClass], served: Served | None
) -> dict[int, queue.Suggestion]:
    read = predictions.of(served, list(Wording.objects.filter(pk__in=guesses))) if served else {}
    by = f"{served.version} and {BY_QUICK}" if served else BY_QUICK
    suggestions = {}
    for key, guess in guesses.items():
        ids = tuple(classes[index].pk for index in guess.classes)
        # Words that were marked for another class would not justify this one.
        agrees = (
            served and served.suggests_rationales and key in read and read[key].classes[0] in ids
        )
        rationale = read[key].rationale if agrees else None
        urgent = read[key].priority if key in read else None
        urgent = guess.priority if urgent is None else urgent
        priority = "" if urgent is None else priorities.nearest(urgent)
        suggestions[key] = queue.Suggestion(ids, rationale, float(guess.scores.max()), by, priority)
    return suggestions
