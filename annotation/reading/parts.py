"""A file's parts (each sheet of a workbook, each file of a zip) and the format of each."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import PurePosixPath

from annotation.formats import FORMATS
from annotation.formats.format import MISSHAPEN, Format, Layout
from annotation.reading import columns, json_values, tables
from annotation.reading.checking import UNSTORABLE
from annotation.reading.options import Options
from annotation.reading.sources import Row, Source
from annotation.records import ANSWER_FIELDS, Fields

SAMPLE_ROWS = 200
_SAMPLE_BYTES = 2_000_000
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')


@dataclass(eq=False)
class Part:
    source: Source
    name: str  # blank when it is the whole file
    unit: str  # what a person would call one of its rows
    rows: Callable[[], Iterator[Row]]
    format: Format
    columns: list[str] = field(default_factory=list)
    found: dict[str, str] = field(default_factory=dict)  # the column for each field
    given: dict[str, str] = field(default_factory=dict)  # those that a person chose

    @property
    def has_text(self) -> bool:
        return "text" in self.found or not self.format.has_columns

    def place(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}" if self.name else f"{self.unit} {number}"

    @property
    def member(self) -> str:
        """The file's name, if it came in a zip."""
        return PurePosixPath(self.source.name).stem if self.source.packed else ""


def of(source: Source, options: Options) -> list[Part]:
    name = source.name if source.packed else ""
    chosen = FORMATS.get(options.format)
    if source.workbook:
        sheets = tables.sheets(source, options.columns)
        named = len(sheets) > 1
        return [
            _table(source, f"{name} sheet {each.sheet}".strip() if named else name, each, options)
            for each in sheets
        ]
    head = source.head(100_000)
    if not head.strip():
        return []
    layout = chosen.layout if chosen else _layout(source, head, options)
    if layout is Layout.TABLE:
        return [_table(source, name, tables.delimited(source, options.columns), options)]
    if layout is Layout.LINES:
        form = chosen or _recognised(layout, [Row(1, {"text": head})])
        assert form.cut
        return [Part(source, name, "line", partial(form.cut, source), form)]

    lines = json_values.is_lines(source, head)
    rows = partial(json_values.lines if lines else json_values.document, source)
    sample = []
    for row in islice(rows(), SAMPLE_ROWS):
        sample.append(row)
        if source.bytes_read > _SAMPLE_BYTES:
            break
    if not sample:
        return []
    part = Part(
        source, name, "line" if lines else "item", rows, chosen or _recognised(Layout.JSON, sample)
    )
    if part.format.has_columns:
        posts: list[Fields] = []
        for row in sample:
            with suppress(*MISSHAPEN):
                posts += [] if row.fault else part.format.read(row)
        nested = {key for post in posts for key, value in post.items() if isinstance(value, dict)}
        part.columns = list({key: None for post in posts for key in post if key not in nested})
        part.columns = [key for key in part.columns if not UNSTORABLE.search(key)]
        part.columns = part.columns if posts else ["text"]  # each row's own fault says more
        part.found, part.given = columns.guess(part.columns, options.columns), options.columns
        if part.found.get("text") == "text":  # as in Tocsin's own, whose other fields are metadata
            for name in set(ANSWER_FIELDS) - part.given.keys():
                if columns.key(part.found.get(name, name)) != columns.key(name):
                    del part.found[name]
    return [part]


def _layout(source: Source, head: str, options: Options) -> Layout:
    if source.suffix in (".csv", ".tsv"):
        return Layout.TABLE
    if source.suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(head):
        return Layout.JSON
    if _recognised(Layout.LINES, [Row(1, {"text": head})]) is not FORMATS["text"]:
        return Layout.LINES
    top = [re.split(r"[,;\t|]", line) for line in head.lstrip().splitlines()[:10]]
    known = [columns.guess(cells, options.columns) for cells in top]
    headed = "text" in known[0] or any(len(each) > 1 and "text" in each for each in known)
    tabbed = all("\t" in line for line in head.strip().splitlines()[:10])
    return Layout.TABLE if headed or tabbed else Layout.LINES


def _recognised(layout: Layout, sample: list[Row]) -> Format:
    forms = [each for each in FORMATS.values() if each.layout is layout]
    special = (each for each in forms if each.recognises and any(map(each.recognises, sample)))
    return next(special, forms[0])


def _table(source: Source, name: str, table: tables.Table, options: Options) -> Part:
    form = FORMATS["excel" if source.workbook else "csv"]
    found = columns.guess(table.header, options.columns)
    return Part(source, name, "row", table.rows, form, table.header, found, options.columns)
