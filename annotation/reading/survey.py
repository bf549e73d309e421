"""One pass over a file: its rows become records, and what they hold is counted."""

from collections.abc import Iterator
from itertools import islice

from annotation.formats.format import MISSHAPEN
from annotation.names import name_key
from annotation.reading import checking, columns, limits
from annotation.reading.dates import Dates
from annotation.reading.ids import Ids
from annotation.reading.parts import Part
from annotation.reading.report import ImportReport
from annotation.reading.sources import TOO_MANY, Row
from annotation.records import Fields, Record
from jobs.problem import Problem

NO_LABELS = (
    "An empty list of labels leaves a post unlabelled. To teach that no class fits, give such "
    "posts a class of their own, such as “none”."
)
_MOST_CLASSES_COUNTED = 1000


class Survey:
    def __init__(self, dates: Dates, as_given: bool = False) -> None:
        self.dates, self.as_given = dates, as_given
        self.report = ImportReport()
        self.classes: dict[str, str] = {}  # by `name_key`, as first spelled
        self.lists_labels = False  # it has Tocsin's `labels`
        self.has_priorities = False
        self.hints: dict[str, str] = {}  # likewise by `name_key`
        self.several_at = ""  # the first row that gives a post several classes
        self.doubtful_at = ""  # the row of `dates.doubtful`
        self.ids = Ids()

    def records(self, part: Part, most_rows: int | None = None) -> Iterator[Record]:
        if part.format.has_columns:
            columns.check(part.columns, part.found, part.given)
        renamed = columns.renamer(part.columns, part.found, part.given)
        self._part = part
        for row in islice(part.rows(), most_rows):
            self._number = row.number
            if row.number > limits.ROWS or self.report.posts > limits.ROWS:
                raise Problem(TOO_MANY)
            for post in self._posts(row):
                if record := self._record(renamed(post)):
                    yield record

    def _posts(self, row: Row) -> list[Fields]:
        form = self._part.format
        try:
            if row.fault:
                raise Problem(row.fault)
            posts = list(form.read(row))
        except Problem as problem:
            self.report.refuse(self._place(), str(problem))
            return []
        except MISSHAPEN as error:
            cause = f"It is not laid out as {form.title} has it ({type(error).__name__}: {error})."
            self.report.refuse(self._place(), cause)
            return []
        self.report.without_text += not posts
        if form.file_per_annotator and self._part.member:
            return [{"annotator": self._part.member} | post for post in posts]
        return posts

    def _record(self, post: Fields) -> Record | None:
        text = post.get("text")
        if not self.as_given and (text is None or (isinstance(text, str) and not text.strip())):
            self.report.without_text += 1
            return None
        from_platform = not self._part.format.has_columns
        try:
            record = checking.record(post, self.dates, self._note, from_platform)
        except Problem as problem:
            self.report.refuse(self._place(), str(problem))
            return None
        if post.get("labels") == [] and not from_platform:
            self._note(NO_LABELS)
        if not record.id:
            self.ids.supply(record)
        elif not self.as_given:
            self.ids.tell_apart(record, self._note)
        if self.dates.doubtful and not self.doubtful_at:
            self.doubtful_at = self._place()
        for answer in record.answers:
            if len(self.classes) < _MOST_CLASSES_COUNTED:
                for name in answer.labels:
                    self.classes.setdefault(name_key(name), name)
            if answer.hint and len(self.hints) < _MOST_CLASSES_COUNTED:
                self.hints.setdefault(name_key(answer.hint), answer.hint)
            if answer.priority:
                self.has_priorities = True
            if len(answer.labels) > 1 and not self.several_at:
                self.several_at = self._place()
        if record.answers and not self.lists_labels:
            self.lists_labels = any(map(_lists_labels, post.get("annotations") or [post]))
        self.report.posts += 1
        return record

    def _place(self) -> str:
        return self._part.place(self._number)

    def _note(self, message: str) -> None:
        self.report.note(message, self._place())


def _lists_labels(answer: Fields) -> bool:
    labels = answer.get("labels")
    return isinstance(labels, list) or (isinstance(labels, str) and labels.startswith("["))
