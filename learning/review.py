"""The attention review: finding the predictions worth a look, and probing the model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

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

    def admits(self, label: Label, prediction: Prediction) -> bool:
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
        if self.label is None or self.label.rationale is None:
            return None
        return words.spans_of(self.post.text, self.label.rationale)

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
        found = _among_labels(served, wordings, wanted)[window]
    else:
        found = list(_among_all(served, wordings, wanted)[window])
    return Page(rows(served, found[:PAGE]), has_more=len(found) > PAGE)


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


def rationale_agreement(label: Label, prediction: Prediction) -> float | None:
    if label.rationale is None or prediction.rationale is None:
        return None
    return words.overlap_f1(label.rationale, prediction.rationale)


def _among_all(served: Served, wordings: QuerySet[Wording], wanted: Filter) -> QuerySet[Wording]:
    if wanted.show == "unlabelled":
        wordings = wordings.filter(label=None)
    elif wanted.show == "labelled":
        wordings = wordings.filter(pk__in=served.version.project.labels.values("pk"))
    asked = {
        "classes__has": wanted.predicted and wanted.predicted.pk,
        "confidence__gte": wanted.min_confidence,
        "confidence__lte": wanted.max_confidence,
    }
    conditions: dict[str, object] = {k: v for k, v in asked.items() if v is not None}
    if conditions or wanted.order != "newest":
        # With its project named, SQLite starts from the predictions and not from the wordings.
        project = served.version.project
        narrow = wanted.show == "labelled" or (wanted.phrase and not bulk.are_many(wordings))
        broad = wanted.order == "newest" and bulk.are_many(project.predictions.filter(**conditions))
        conditions |= {"basis": served.basis} | ({} if narrow or broad else {"project": project})
        wordings = wordings.filter(**{f"prediction__{k}": v for k, v in conditions.items()})
    return wordings.order_by(ORDERS[wanted.order])


def _among_labels(served: Served, wordings: QuerySet[Wording], wanted: Filter) -> list[Wording]:
    wordings = wordings.filter(label__project=served.version.project)
    if wanted.label:
        wordings = wordings.filter(label__classes__has=wanted.label.pk)
    newest = wordings.select_related("label").order_by("-pk")[:MOST_COMPARED]
    # The model can't agree with a retired class.
    in_use = {each.pk for each in served.classes}
    found = [each for each in newest if not in_use.isdisjoint(each.label.classes)]
    read = predictions.of(served, found, most_read=MOST_READ_AT_ONCE)
    found = [each for each in found if each.pk in read and wanted.admits(each.label, read[each.pk])]
    if wanted.order != "newest":
        found.sort(key=lambda each: read[each.pk].confidence, reverse=wanted.order == "most-sure")
    return found
