"""CSV and Excel: a row for each post, or for each annotation."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from annotation.formats import packing
from annotation.formats.format import Format, Layout, Outgoing
from annotation.reading.sources import Row
from annotation.records import Fields, metadata_of, one_per_annotation
from jobs.problem import Problem

# A table whose header starts like this is one of ours, and its cells are read back as written.
_LEADING = ["id", "text", "created_at", "author", "repost_of_author", "language", "split"]
_ANSWER = ["rationales", "priority", "annotator", "label_origin", "ruling"]
_PREDICTED = ["predicted_label", "predicted_rationales", "predicted_priority_score"]
_MOST_METADATA_COLUMNS = 50
# Spreadsheets run a cell that starts with one of these. An apostrophe before it prevents that.
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_576, 32_767


def read_excel(row: Row) -> Iterable[Fields]:
    fields = row.fields
    if _is_ours(row):
        if "predicted_label" in fields:
            fields["prediction"] = {name: fields.pop(name, "") for name in _PREDICTED}
        fields |= json.loads(fields.pop("metadata", "{}"))
    return (fields,)


def read_csv(row: Row) -> Iterable[Fields]:
    if _is_ours(row):
        for name, cell in row.fields.items():
            if cell[0] == "'" and _FORMULA.match(cell):
                row.fields[name] = cell[1:]
    return read_excel(row)


def inert(cell: str) -> str:
    """A cell of a CSV file that no spreadsheet will run."""
    return f"'{cell}" if cell and _FORMULA.match(cell) else cell


def write_csv(export: Outgoing) -> Iterator[bytes]:
    yield "\ufeff".encode()  # without it, Excel takes UTF-8 for the local code page
    line = io.StringIO()
    writer = csv.writer(line)
    for cells in _rows(export):
        writer.writerow(map(inert, cells))
        yield line.getvalue().encode()
        line.seek(0)
        line.truncate()


def write_excel(export: Outgoing) -> Iterator[bytes]:
    import xlsxwriter  # slow to import

    def build(path: Path) -> None:
        options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
        with xlsxwriter.Workbook(path, options) as book:
            rows, bold = _rows(export), book.add_format({"bold": True})
            header = next(rows)

            def new_sheet() -> Any:
                sheet = book.add_worksheet()
                sheet.set_column(0, len(header), 22, book.add_format({"num_format": "@"}))
                sheet.set_column(1, 1, 90, book.add_format({"num_format": "@"}))
                sheet.freeze_panes(1, 0)
                for column, name in enumerate(header):
                    sheet.write_string(0, column, name, bold)
                return sheet

            sheet, number = new_sheet(), 0
            for cells in rows:
                if (number := number + 1) == _SHEET_ROWS:
                    sheet, number = new_sheet(), 1
                for column, cell in enumerate(cells):
                    if len(cell) > _CELL_CHARACTERS:
                        raise Problem(f"Post {cells[0]} is too long for Excel. Export it as CSV.")
                    if cell:
                        sheet.write_string(number, column, cell)

    return packing.built(build)


def _is_ours(row: Row) -> bool:
    header = row.envelope["header"] if row.envelope else []
    return header[-1:] == ["metadata"] and header[: len(_LEADING)] == _LEADING


def _rows(export: Outgoing) -> Iterator[list[str]]:
    own = [*_LEADING, "labels" if export.multi_label else "label", *_ANSWER]
    own += ["hint"] * export.has_hints
    predicted = _PREDICTED if export.has_predictions else []
    extra = _metadata_columns(export)
    yield [*own, *predicted, *extra, "metadata"]
    for post in export.posts():
        rest = metadata_of(post)
        tail = [rest.pop(name, "") for name in extra] + [_cell(rest or None)]
        if predicted:
            guess = post.get("prediction", {})
            label = guess.get("label") or guess.get("labels")
            tail = [
                *map(_cell, [label, guess.get("rationales"), guess.get("priority_score")]),
                *tail,
            ]
        for row in one_per_annotation(post):
            yield [_cell(row.get(name)) for name in own] + tail


def _metadata_columns(export: Outgoing) -> list[str]:
    """The fields that always hold text, and so read back the same. The rest go into one cell."""
    plain: dict[str, bool] = {}
    for metadata in export.metadata():
        for name, value in metadata.items():
            if plain.get(name, len(plain) < 10 * _MOST_METADATA_COLUMNS):
                plain[name] = isinstance(value, str) and value != ""
    taken = {"metadata", *_PREDICTED}
    fit = (name for name, yes in plain.items() if yes and re.fullmatch(r"\w([\w ]*\w)?", name))
    return [name for name in fit if name not in taken][:_MOST_METADATA_COLUMNS]


def _cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return orjson.dumps(value).decode()


CSV = Format(
    "CSV",
    Layout.TABLE,
    read=read_csv,
    has_columns=True,
    write=write_csv,
    suffix=".csv",
    media_type="text/csv; charset=utf-8",
    use="For R, pandas and databases.",
)
EXCEL = Format(
    "Excel",
    Layout.TABLE,
    read=read_excel,
    has_columns=True,
    write=write_excel,
    suffix=".xlsx",
    media_type="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    use="For spreadsheets. Long ids stay exact.",
)
