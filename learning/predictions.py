"""Stored predictions: making the missing ones, and turning them into offsets in a post."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet

from annotation import words
from annotation.models import PostClass, Project, Wording
from jobs import service as jobs
from jobs.batches import in_batches
from jobs.english import counted
from jobs.runner import Report, silent
from learning import serving
from learning.models import Prediction, Sweep, pack
from learning.serving import Served

BATCH = 1024
_WRITTEN = [
    *("version", "basis", "classes", "confidence", "scores", "priority"),
    *("rationale", "packed_attention"),
]


def stale(served: Served, wordings: QuerySet[Wording]) -> QuerySet[Wording]:
    """Those of the wordings that this model has not read."""
    fresh = Prediction.objects.filter(pk=OuterRef("pk"), basis=served.basis)
    return wordings.filter(~Exists(fresh))


def of_class(project: Project, wanted: PostClass) -> dict[str, Any]:
    """The condition on a prediction. Where a post has one class, it can use the index."""
    return {"classes__has": wanted.pk} if project.multi_label else {"classes": (wanted.pk,)}


def ensure(served: Served, wordings: QuerySet[Wording], report: Report = silent) -> int:
    """Store the live model's predictions where they are missing. Returns how many were."""
    pending = list(stale(served, wordings).order_by("-pk").values_list("pk", flat=True))
    for ids in in_batches(pending, BATCH, partial(report, _stage(served, len(pending)))):
        store(served, list(Wording.objects.filter(pk__in=ids)))
    return len(pending)


def of(served: Served, wordings: Sequence[Wording]) -> dict[int, Prediction]:
    """This model's predictions by wording id. Those that are not stored are made now."""
    found = Prediction.objects.filter(basis=served.basis).in_bulk([each.pk for each in wordings])
    for prediction in found.values():
        prediction.version = served.version
    missing = [each for each in wordings if each.pk not in found]
    made = unstored(served, [each.tokens for each in missing])
    return found | {each.pk: prediction for each, prediction in zip(missing, made, strict=True)}


def store(served: Served, wordings: Sequence[Wording]) -> None:
    made = unstored(served, [each.tokens for each in wordings])
    for prediction, wording in zip(made, wordings, strict=True):
        prediction.wording_id = wording.pk
    made.sort(key=lambda each: each.wording_id)  # two writers in different orders can deadlock
    Prediction.objects.bulk_create(
        made, update_conflicts=True, unique_fields=["wording"], update_fields=_WRITTEN
    )
    # If the model has been replaced meanwhile, these may have overwritten its successor's.
    live = serving.answering(served.version.project)
    if live and live.basis != served.basis:
        check_all(live.version.project_id)


def check_all(project_id: int) -> None:
    """Have scoring look through the whole project again. It reads only what is stale."""
    Sweep.objects.filter(pk=project_id).update(basis=None, step=F("step") + 1)
    jobs.request("score", project_id)


def unstored(served: Served, texts: Sequence[words.Tokens]) -> list[Prediction]:
    ids = [each.pk for each in served.classes]
    return [
        Prediction(
            project_id=served.version.project_id,
            version=served.version,
            basis=served.basis,
            classes=tuple(ids[index] for index in reading.classes),
            confidence=float(reading.scores[reading.classes[0]]),
            scores={
                str(pk): round(p, 6) for pk, p in zip(ids, reading.scores.tolist(), strict=True)
            },
            priority=reading.priority,
            rationale=reading.rationale,
            packed_attention=None if reading.attention is None else pack(reading.attention),
        )
        for reading in served.read(texts)
    ]


def as_json(
    prediction: Prediction, text: str, names: dict[int, str], multi_label: bool
) -> dict[str, Any]:
    """A prediction in Tocsin's JSON, with offsets into this post's own text."""
    labels = list(dict.fromkeys(names[pk] for pk in prediction.classes))
    return {
        **({"labels": labels} if multi_label else {"label": labels[0]}),
        "scores": {names[int(pk)]: score for pk, score in prediction.scores.items()},
        **({} if prediction.priority is None else {"priority_score": prediction.priority}),
        "rationales": words.spans_of(text, prediction.rationale or ()),
        "attention": _attention(prediction, text),
        "model": prediction.version.number,
    }


def for_texts(served: Served, texts: Sequence[str], report: Report = silent) -> Iterator[dict]:
    """Predictions in Tocsin's JSON, in order. Stores nothing, and reads each distinct text once."""
    names = {each.pk: each.name for each in served.classes}
    multi_label = served.version.project.multi_label
    tokens = [words.tokens(text) for text in texts]
    distinct = iter(dict.fromkeys(tokens))
    known: dict[words.Tokens, Prediction] = {}
    for done, (text, key) in enumerate(zip(texts, tokens, strict=True)):
        if key not in known:
            report(_stage(served, len(texts)), done / len(texts))
            batch = list(islice(distinct, BATCH))
            known.update(zip(batch, unstored(served, batch), strict=True))
        yield as_json(known[key], text, names, multi_label)


def _stage(served: Served, posts: int) -> str:
    return f"Reading {counted(posts, 'post')} with {served.version}"


def _attention(prediction: Prediction, text: str) -> list[tuple[int, int, float]]:
    """Every word of the text. Those that models do not read, such as links, weigh nothing."""
    if (attention := prediction.attention) is None:
        return []
    weights = iter((attention / (attention.sum() or 1)).tolist())
    return [
        (start, end, round(next(weights), 5) if token else 0.0)
        for start, end, token in words.split(text)
    ]
