"""What the sources that read files share: any format that an import reads, bad rows left out."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from annotation.reading.columns import NAMES
from annotation.reading.options import Options
from annotation.reading.reader import Reader
from annotation.reading.report import ImportReport
from annotation.records import Record
from jobs.english import counted
from monitoring.models.sources import Source
from monitoring.sources.haul import Haul


def reader(source: Source, path: Path, name: str, bare: bool = False) -> Reader:
    """A `bare` one takes only what says which post it is: its id, its text and its author."""
    options = Options(**source.options)
    if bare:
        left_out = dict.fromkeys(NAMES.keys() - {"id", "text", "author"}, "")
        options = replace(options, columns=options.columns | left_out)
    zone = options.time_zone or source.project.time_zone
    return Reader(path, replace(options, time_zone=zone, skip_refused=True), name)


def records(checked: Reader) -> Iterator[Record]:
    return (record for batch in checked.batches() for record in batch)


def note_refusals(haul: Haul, name: str, report: ImportReport, told: int = 0) -> None:
    """`told` of them were counted when the file was shorter."""
    if (more := report.refused - told) > 0:
        first = report.refusals[min(told, len(report.refusals) - 1)]
        haul.refused += more
        haul.notices.append(
            f"{counted(more, 'row')} of {name} could not be read, as at {first['where']}: "
            f"{first['cause']}"
        )
