"""Exporting a project's posts, a page at a time, in any format that can be written."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import orjson
from django.db.models import Func, QuerySet, TextField, Value
from django.db.models.functions import Cast, Coalesce, NullIf

from annotation import bulk, classes, exported_answers, pseudonyms
from annotation.formats import FORMATS, WRITABLE
from annotation.models import Post, Project
from annotation.records import Fields, Record
from jobs import runner
from jobs.batches import in_batches
from jobs.problem import Problem

# Given posts as (wording id, text), it returns the prediction for each, in Tocsin's JSON.
Predict = Callable[[Sequence[tuple[int, str]]], Sequence[Fields | None]]
PAGE = 2000
_CHUNK_BYTES = 1 << 16
_FIELDS = ("external_id", "text", "created_at", "author", "repost_of_author")
_LANGUAGE = Coalesce(NullIf("language", Value("")), "wording__language", output_field=TextField())


@dataclass(frozen=True)
class Choices:
    format: str = "jsonl"
    each_annotator: bool = False  # in place of the settled label
    pseudonymise: bool = False
    ids_only: bool = False


class Export:
    def __init__(
        self,
        project: Project,
        choices: Choices | None = None,
        posts: QuerySet[Post] | None = None,
        predict: Predict | None = None,
        progress: runner.Report = runner.silent,
    ) -> None:
        self.project, self.choices = project, choices or Choices()
        self.selected = project.posts.all() if posts is None else posts
        self.predict, self.progress = predict, progress
        if self.choices.format not in WRITABLE:
            raise Problem(f"“{self.choices.format}” is not one of {', '.join(WRITABLE)}.")
        self.format = FORMATS[self.choices.format]
        if self.choices.ids_only and self.format.needs_text:
            raise Problem(f"{self.format.title} needs the text. For ids only, use JSONL or CSV.")
        if predict and not self.format.holds_predictions:
            raise Problem(f"{self.format.title} has no place for predictions. Use JSONL.")
        if self.format.needs_predictions and not predict:
            raise Problem(f"A {self.format.title} is the model's answers. Export with predictions.")
        self.multi_label, self.has_predictions = project.multi_label, predict is not None
        self.name = project.slug
        self.names = classes.names(project)
        self.classes = list(dict.fromkeys(self.names.values()))
        self.actionable = [each.name for each in project.active_classes() if each.actionable]

    @cached_property
    def has_hints(self) -> bool:
        return self.project.annotations.exclude(hint="").exists()

    @property
    def file_name(self) -> str:
        return self.name + self.format.suffix

    def chunks(self) -> Iterator[bytes]:
        assert self.format.write
        chunk = bytearray()
        for piece in self.format.write(self):
            chunk += piece
            if len(chunk) >= _CHUNK_BYTES:
                yield bytes(chunk)
                chunk.clear()
        yield bytes(chunk)

    def posts(self) -> Iterator[Fields]:
        choices, done = self.choices, 0
        split = "wording__split" if self.format.needs_splits else "split"
        for page in self._pages("wording", *_FIELDS, _LANGUAGE, split):
            self.progress("Exporting", done / len(self._ids))
            done += len(page)
            for record in self._records(page):
                if choices.pseudonymise or choices.ids_only:
                    # It may hold anything: links to profiles, places, the original text.
                    needed = record.metadata.keys() & self.format.needs_metadata
                    record.metadata = {name: record.metadata[name] for name in needed}
                if choices.pseudonymise:
                    pseudonyms.apply(self.project, record)
                if choices.ids_only:
                    record.text = record.author = record.repost_of_author = ""
                yield record.as_json(self.multi_label, choices.each_annotator)

    def metadata(self) -> Iterator[Fields]:
        if not (self.choices.ids_only or self.choices.pseudonymise):
            yield from (orjson.loads(row[-1]) for page in self._pages() for row in page)

    @cached_property
    def _ids(self) -> Sequence[int]:
        """Found once, as a filter may be slow."""
        return bulk.keys(self.selected)

    def _pages(self, *fields: str | Func) -> Iterator[list[tuple[Any, ...]]]:
        """Rows of the id, the fields and the metadata. No query stays open between pages."""
        rows = Post.objects.order_by("pk").values_list("pk", *fields, Cast("metadata", TextField()))
        for ids in in_batches(self._ids, PAGE):
            yield list(rows.filter(pk__in=bulk.among(ids)))

    def _records(self, page: list[tuple[Any, ...]]) -> list[Record]:
        records = [Record(*row[2:-1]) for row in page]
        keys = [(row[0], row[1], row[3]) for row in page]
        find = exported_answers.own if self.choices.each_annotator else exported_answers.settled
        found = find(self.project, keys, self.names)
        for record, row, answers in zip(records, page, found, strict=True):
            record.metadata, record.answers = orjson.loads(row[-1]), answers
        if self.predict:
            for record, made in zip(records, self.predict([key[1:] for key in keys]), strict=True):
                record.prediction = made
        return records
