"""How an upload would be read, from its first rows, so that a person can correct the guesses."""

from dataclasses import dataclass, field

from annotation import imports
from annotation.models import Import
from annotation.reading.options import Options
from annotation.reading.report import ImportReport
from annotation.records import Record
from jobs.problem import Problem

POSTS_SHOWN = 8


@dataclass
class Preview:
    format: str = ""
    columns: list[str] = field(default_factory=list)  # none, if the format fixes them
    found: dict[str, str] = field(default_factory=dict)  # the column for each field
    posts: list[Record] = field(default_factory=list)
    report: ImportReport = field(default_factory=ImportReport)
    doubtful_date: str = ""  # one that could have the day or the month first
    fault: str = ""  # why no post can be shown


def of(source: Import, options: Options) -> Preview:
    preview = Preview()
    try:
        with imports.reader_of(source, options) as reader:
            part = reader.parts[0]
            preview = Preview(part.format.title, part.columns, part.found)
            posts, survey = reader.sample()
        preview.posts, preview.report = posts[:POSTS_SHOWN], survey.report
        preview.doubtful_date = survey.dates.doubtful
    except Problem as problem:
        preview.fault = str(problem)
    return preview
