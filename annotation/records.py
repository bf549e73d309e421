"""A post on its way in or out, whatever the file's format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from annotation.words import Span

# A post as an object of Tocsin's JSONL. Every other format is read into this and written from it.
Fields = dict[str, Any]

POST_FIELDS = ("id", "text", "created_at", "author", "repost_of_author", "language", "split")
ANSWER_FIELDS = (
    "label",
    "labels",
    "rationales",
    "priority",
    "hint",
    "annotator",
    "label_origin",
    "ruling",
)
# Any other field is metadata.
RESERVED = frozenset([*POST_FIELDS, *ANSWER_FIELDS, "annotations", "prediction"])


@dataclass(slots=True)
class Answer:
    """What one person, or a file as a whole, says about a post."""

    labels: list[str]
    rationales: list[Span] | None = None
    priority: str = ""
    by: str = ""
    origin: str = "imported"
    ruling: bool = False
    hint: str = ""

    def as_json(self, multi_label: bool) -> Fields:
        fields: Fields = {"annotator": self.by} if self.by else {}
        if multi_label and self.labels:
            fields["labels"] = self.labels
        elif self.labels:
            fields["label"] = self.labels[0]
        if self.rationales is not None:
            fields["rationales"] = self.rationales
        if self.priority:
            fields["priority"] = self.priority
        if self.hint:
            fields["hint"] = self.hint
        if self.origin != "imported":
            fields["label_origin"] = self.origin
        if self.ruling:
            fields["ruling"] = True
        return fields


@dataclass(slots=True)
class Record:
    id: str
    text: str
    created_at: datetime | None = None
    author: str = ""
    repost_of_author: str = ""
    language: str = ""
    split: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    answers: list[Answer] = field(default_factory=list)
    prediction: Fields | None = None

    def as_json(self, multi_label: bool = False, each_annotator: bool = False) -> Fields:
        """The post in Tocsin's JSONL, without the fields that are not known."""
        fields = {name: value for name in POST_FIELDS if (value := getattr(self, name))}
        if self.created_at:
            fields["created_at"] = self.created_at.isoformat().replace("+00:00", "Z")
        if self.answers and (each_annotator or len(self.answers) > 1):
            fields["annotations"] = [each.as_json(multi_label) for each in self.answers]
        elif self.answers:
            fields |= self.answers[0].as_json(multi_label)
        if self.prediction:
            fields["prediction"] = self.prediction
        return fields | self.metadata


def metadata_of(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if name not in RESERVED}


def one_per_annotation(post: Fields) -> list[Fields]:
    """The post once for each of its annotations, for formats that have one answer to a row."""
    rest = {name: value for name, value in post.items() if name != "annotations"}
    return [rest | answer for answer in post.get("annotations") or [{}]]


def labels_of(answer: Fields) -> list[str]:
    return [answer["label"]] if "label" in answer else answer.get("labels", [])
