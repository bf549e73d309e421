"""The attention review: finding the predictions worth a look, and probing the model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import QuerySet

from annotation import bulk, reposts, text_index, words
from annotation.models import Label, Post, PostClass, Wording
from annotation.words import Span
from jobs.problem import Problem
from learning import metrics, predictions
from learning.models import Prediction
from learning.serving import Served

PAGE = 20
MOST_COMPARED = 10_000  # the newest labels that a search for disagreement looks through
MOST_READ_AT_ONCE = 600  # labelled posts read inside a request, for a version not yet stored
RATIONALES_DISAGREE_BELOW = 0.5  # word F1
LONGEST_TRIED = 5000
ORDERS = {
    "newest": "-pk",
    "least-sure": "prediction__confidence",
    "most-sure": "-prediction__confidence",
}
SHOWS = {
    "all": "All posts",
    "labelled": "Labelled posts",
    "unlabelled": "Unlabelled posts",
    "other-class": "The model gives another class than people",
    "other-rationale": "The model marks other words than people",
}


class Answer(NamedTuple):
    """What is compared of a label and a prediction. Whole rows are far slower to read."""

    classes: tuple[int, ...]
    rationale: tuple[int, ...] | None
    confidence: float = 1


@dataclass(frozen=True)
class Filter:
    predicted: PostClass | None = None
    label: PostClass | None = None
    show: str = "all"  # a key of SHOWS
    min_confidence: float | None = None
    max_confidence: float | None = None
    split: str = ""
    phrase: str = ""
    order: str = "newest"  # a key of ORDERS

    @property
    def compares(self) -> bool:
        return self.label is not None or self.show in ("other-class", "other-rationale")

    def admits(self, label: Answer, prediction: Answer) -> bool:
        """The conditions that compare a prediction with a label."""
        if self.predicted and self.label:  # a cell of the confusion matrix
            cells = metrics.confused(label.classes, prediction.classes)
            if (self.label.pk, self.predicted.pk) not in cells:
                return False
        if self.predicted and self.predicted.pk not in prediction.classes:
            return False
        if self.show == "other-class" and set(label.classes) == set(prediction.classes):
            return False
        if self.show == "other-rationale":
            agreement = rationale_agreement(label, prediction)
            if agreement is None or agreement >= RATIONALES_DISAGREE_BELOW:
                return False
        highest = 1 if self.max_confidence is None else self.max_confidence
        return (self.min_confidence or 0) <= prediction.confidence <= highest


@dataclass(frozen=True)
class Row:
    post: Post  # the first with this wording
    copies: int
    prediction: Prediction
    label: Label | None

    @property
    def predicted_spans(self) -> list[Span]:
        return words.spans_of(self.post.text, self.prediction.rationale or ())

    @property
    def human_spans(self) -> list[Span] | None:
        return self.label.spans_in(self.post.text) if self.label else None

    @property
    def agreement(self) -> float | None:
        return rationale_agreement(self.label, self.prediction) if self.label else None


@dataclass(frozen=True)
class Page:
    rows: list[Row] = field(default_factory=list)
    has_more: bool = False


def page(served: Served, wanted: Filter, number: int = 1) -> Page:
    """Every row is read by this one version, so a filter finds only what it has read so far."""
    wordings = served.version.project.wordings.all()
    if wanted.split:
        wordings = wordings.filter(split=wanted.split)
    if terms := text_index.terms(wanted.phrase):
        wordings = wordings.filter(pk__in=text_index.matching([(terms, True)]))
    window = slice((number - 1) * PAGE, number * PAGE + 1)
    if wanted.compares:
        ids = _among_labels(served, wordings, wanted)[window]
    else:
        ids = list(_among_all(served, wordings, wanted).values_list("pk", flat=True)[window])
    found = Wording.objects.in_bulk(ids)
    return Page(rows(served, [found[pk] for pk in ids[:PAGE] if pk in found]), len(ids) > PAGE)


def rows(served: Served, wordings: Sequence[Wording]) -> list[Row]:
    """These wordings as this version reads them. Two versions' rows compare them on a post."""
    read = predictions.of(served, wordings)
    labels = Label.objects.in_bulk(read)
    groups = reposts.groups(served.version.project, read)
    posts = Post.objects.select_related("wording").in_bulk([g.first for g in groups.values()])
    return [
        Row(posts[groups[each.pk].first], groups[each.pk].posts, read[each.pk], labels.get(each.pk))
        for each in wordings
    ]


def probe(served: Served, text: str, masked: Collection[Sequence[int]] = ()) -> Prediction:
    """The reading of any text, with the words under these spans hidden from the model."""
    if len(text) > LONGEST_TRIED:
        raise Problem(f"Try a text of at most {LONGEST_TRIED:,} characters.")
    hidden = words.overlapping(words.read_words(text), words.checked_spans(text, masked))
    return predictions.unstored(served, [metrics.masked(words.tokens(text), hidden)])[0]


def rationale_agreement(label: Label | Answer, prediction: Prediction | Answer) -> float | None:
    if label.rationale is None or prediction.rationale is None:
        return None
    return words.overlap_f1(label.rationale, prediction.rationale)


def _among_all(served: Served, wordings: QuerySet[Wording], wanted: Filter) -> QuerySet[Wording]:
    project = served.version.project
    if wanted.show == "unlabelled":
        wordings = wordings.filter(label=None)
    elif wanted.show == "labelled":
        wordings = wordings.filter(pk__in=project.labels.values("pk"))
    asked = {
        **(predictions.of_class(project, wanted.predicted) if wanted.predicted else {}),
        "confidence__gte": wanted.min_confidence,
        "confidence__lte": wanted.max_confidence,
    }
    conditions: dict[str, object] = {k: v for k, v in asked.items() if v is not None}
    if conditions or wanted.order != "newest":
        # With its project named, SQLite starts from the predictions and not from the wordings.
        narrow = wanted.show == "labelled" or (wanted.phrase and not bulk.are_many(wordings))
        broad = wanted.order == "newest" and bulk.are_many(project.predictions.filter(**conditions))
        conditions |= {"basis": served.basis} | ({} if narrow or broad else {"project": project})
        wordings = wordings.filter(**{f"prediction__{k}": v for k, v in conditions.items()})
    return wordings.order_by(ORDERS[wanted.order])


def _among_labels(served: Served, wordings: QuerySet[Wording], wanted: Filter) -> list[int]:
    wordings = wordings.filter(label__project=served.version.project)
    if wanted.label:
        wordings = wordings.filter(label__classes__has=wanted.label.pk)
    if wanted.show == "other-rationale":
        wordings = wordings.filter(label__rationale__isnull=False)
    newest = wordings.order_by("-label").values_list("pk", "label__classes", "label__rationale")
    # The model can't agree with a retired class.
    in_use = {each.pk for each in served.classes}
    given = {pk: Answer(*own) for pk, *own in newest[:MOST_COMPARED] if in_use.intersection(own[0])}
    read = _answers(served, list(given))
    found = [pk for pk in given if pk in read and wanted.admits(given[pk], read[pk])]
    if wanted.order != "newest":
        found.sort(key=lambda pk: read[pk].confidence, reverse=wanted.order == "most-sure")
    return found


def _answers(served: Served, ids: list[int]) -> dict[int, Answer]:
    stored = Prediction.objects.filter(pk__in=bulk.among(ids), basis=served.basis)
    found = {pk: Answer(*own) for pk, *own in stored.values_list("pk", *Answer._fields)}
    missing = Wording.objects.in_bulk([pk for pk in ids if pk not in found][:MOST_READ_AT_ONCE])
    made = predictions.unstored(served, [each.tokens for each in missing.values()])
    return found | {
        pk: Answer(each.classes, each.rationale, each.confidence)
        for pk, each in zip(missing, made, strict=True)
    }
