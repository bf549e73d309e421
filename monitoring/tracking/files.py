"""Tracking through a file, as if its posts were arriving."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from annotation import ingest, tombstones
from annotation.models import Import, Project
from annotation.reading.ids import Ids
from annotation.reading.options import Options
from annotation.reading.reader import Reader
from annotation.reading.report import ImportReport
from annotation.records import ANSWER_FIELDS, Record
from jobs import runner
from jobs import service as jobs
from jobs.english import counted
from monitoring.tracking import service

_ANSWER_COLUMNS = ("label", "labels", "rationales", "priority", "annotator")


class Stream:
    """A file that has been checked. Whatever labels it has are left out."""

    def __init__(self, reader: Reader, report: ImportReport) -> None:
        self.reader, self.report = reader, report

    def kept(self, project: Project, again: bool, progress: runner.Report) -> Iterator[Record]:
        """Each post that is about the event, once it is stored. They can be undone as an import."""
        report, read = self.report, 0
        source = project.imports.create(name=self.reader.name[:255], state=Import.State.STORING)
        try:
            for batch in self.reader.batches():
                progress(f"Tracking through {counted(report.posts, 'post')}", read / report.posts)
                read += len(batch)
                offered = tombstones.let_in(project, self._unlabelled(batch), report)
                with service.sifting(project, offered, again) as kept:
                    ingest.store(project, kept, source, report)
                yield from kept
        finally:
            source.state, source.report = Import.State.DONE, report.as_json()
            source.save()
            jobs.announce("posts changed", project.pk)

    def _unlabelled(self, batch: Sequence[Record]) -> list[Record]:
        # Ids are told apart a batch at a time, so that memory does not grow with the file.
        records, ids = [record for record in batch if record.text.strip()], Ids()
        for record in records:
            ids.tell_apart(record, self.report.note)
            record.answers = []
            for name in ANSWER_FIELDS:
                record.metadata.pop(f"original_{name}", None)
        return records


@contextmanager
def opened(path: Path, options: Options, progress: runner.Report) -> Iterator[Stream]:
    options = replace(options, columns=dict.fromkeys(_ANSWER_COLUMNS, "") | options.columns)
    with Reader(path, options, as_given=True) as reader:
        yield Stream(reader, reader.check(progress).report)
