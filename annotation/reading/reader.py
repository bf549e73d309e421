"""Reads a file of any format into checked records."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo

from annotation.reading import limits, parts, sources
from annotation.reading.dates import Dates
from annotation.reading.options import DAY_FIRST, MONTH_FIRST, Options
from annotation.reading.report import ImportReport
from annotation.reading.survey import Survey
from annotation.records import Record
from jobs import runner
from jobs.english import counted
from jobs.problem import Problem

BATCH_POSTS = 2500
BATCH_BYTES = 4 * limits.MB
# A file up to this size is parsed once and kept. A larger one is parsed again to be stored.
KEPT_BYTES, KEPT_POSTS = 24 * limits.MB, 120_000


class Refused(Problem):
    """A file that has bad rows, with the report that lists them."""

    def __init__(self, name: str, report: ImportReport) -> None:
        first, more = report.refusals[0], report.refused - 1
        rest = f" {counted(more, 'more row is', 'more rows are')} refused." if more else ""
        super().__init__(f"{name}, {first['where']}: {first['cause']}{rest}")
        self.report = report


def read(
    path: Path, options: Options | None = None, progress: runner.Report = runner.silent
) -> list[Record]:
    """A record for each post of a file, in order, with its repeated ids and its empty texts."""
    with Reader(path, options, as_given=True) as reader:
        reader.check(progress)
        return [record for batch in reader.batches() for record in batch]


class Reader:
    """A context manager. `check` reads the whole file; after it, `batches` gives its records."""

    def __init__(
        self, path: Path, options: Options | None = None, name: str = "", as_given: bool = False
    ) -> None:
        self.path, self.options, self.as_given = path, options or Options(), as_given
        self.name = name or os.fsencode(path.name).decode(errors="replace")
        self.parts: list[parts.Part] = []
        self._passed_over: list[str] = []
        self._kept: list[list[Record]] | None = None
        self._date_order = self.options.date_order

    def __enter__(self) -> "Reader":
        with ExitStack() as stack, _naming(self.name):
            if not self.path.is_file():  # a pipe can be read only once
                copy = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "piped"
                with self.path.open("rb") as pipe, copy.open("wb") as file:
                    shutil.copyfileobj(pipe, file)
                self.path = copy
            found, others = sources.unpack(self.path, self.name, self.options.encoding, stack)
            every = []
            for source in found:
                with _naming(source.name if source.packed else ""):
                    every += parts.of(source, self.options)
            if not every:
                raise Problem("This file is empty. Export or save it again.")
            self.parts = [each for each in every if each.has_text] or every[:1]
            self._passed_over = others + [each.name for each in every if each not in self.parts]
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @cached_property
    def digest(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def check(self, progress: runner.Report = runner.silent) -> Survey:
        """Raises a Problem unless the file can be imported as the options say."""
        survey = self._survey()
        report, dates = survey.report, survey.dates
        size = sum({id(part.source): part.source.size for part in self.parts}.values())
        kept: list[list[Record]] | None = []
        for batch, bytes_read in self._batches(survey):
            progress(f"Checking {self.name}", min(bytes_read / max(size, 1), 1))
            if kept is not None:
                kept.append(batch)
                kept = kept if bytes_read < KEPT_BYTES and report.posts < KEPT_POSTS else None
        self._describe(survey)
        if report.refused and not (self.options.skip_refused and report.posts):
            raise Refused(self.name, report)
        if dates.doubtful and not dates.order:
            raise Problem(
                f"{self.name}, {survey.doubtful_at}: “{dates.doubtful}” could have the day or the "
                f"month first, and no other row tells. Say which (--date-order {DAY_FIRST} or "
                f"{MONTH_FIRST})."
            )
        if not (report.posts or report.without_text):
            raise Problem(f"{self.name}: This file has no posts in it.")
        self._date_order, self._kept = dates.order, None if dates.doubtful else kept
        survey.ids.forget()
        return survey

    def let_go(self) -> None:
        """Free the records that `check` kept, at the price of parsing them again."""
        self._kept = None

    def batches(self) -> Iterator[list[Record]]:
        if self._kept is not None:
            return iter(self._kept)
        return (batch for batch, _ in self._batches(self._survey()))

    def sample(self) -> tuple[list[Record], Survey]:
        """The records in the file's first rows."""
        survey, records = self._survey(), []
        for record in survey.records(self.parts[0], parts.SAMPLE_ROWS):
            records.append(record)
            if self.parts[0].source.bytes_read > BATCH_BYTES:
                break
        if survey.dates.doubtful and survey.dates.order:
            self._date_order = survey.dates.order
            return self.sample()
        self._describe(survey)
        return records, survey

    def _survey(self) -> Survey:
        zone = ZoneInfo(self.options.time_zone or "UTC")
        return Survey(Dates(zone, self._date_order), self.as_given)

    def _batches(self, survey: Survey) -> Iterator[tuple[list[Record], int]]:
        """Each with the bytes read so far. Long posts make short batches."""
        done = 0
        for part in self.parts:
            batch: list[Record] = []
            start, source = 0, part.source
            with _naming(f"{self.name}, {part.name}" if part.name else self.name):
                for record in survey.records(part):
                    batch.append(record)
                    if len(batch) == BATCH_POSTS or source.bytes_read - start > BATCH_BYTES:
                        yield batch, done + source.bytes_read
                        batch, start = [], source.bytes_read
            done += source.bytes_read
            if batch:
                yield batch, done

    def _describe(self, survey: Survey) -> None:
        """Put into the report what was guessed or assumed."""
        report, first = survey.report, self.parts[0]
        report.format, report.columns = first.format.title, first.found
        for name in self._passed_over:
            report.note("These files or sheets hold no posts, and were left out.", name)
        for part in self.parts:
            if not (part.source.workbook or part.source.encoding.lower().startswith("utf")):
                report.note(f"The text was read as {part.source.encoding}.", part.name)
        if survey.dates.zoneless:
            report.note(f"Times that name no zone were taken to be in {survey.dates.zone}.")
        if survey.dates.order and not self.options.date_order:
            report.note(f"Dates were read {survey.dates.order}, as some of them must be.")


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        if not name:
            raise
        raise Problem(f"{name}: {problem}") from problem
