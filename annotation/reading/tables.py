"""The rows of CSV files and of workbooks, under the header that names their columns."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from annotation.reading import columns, limits, workbooks
from annotation.reading.checking import UNSTORABLE
from annotation.reading.sources import Row, Source
from jobs.problem import Problem

Cells = Callable[[], Iterator[Sequence[Any]]]
_ROWS_ABOVE_HEADER = 30
_DIALECT_SAMPLE = 20_000
_SEPARATORS = ",;\t|"

csv.field_size_limit(limits.ROW_CHARACTERS)


@dataclass
class Table:
    sheet: str
    cells: Cells
    header: list[str]
    header_row: int

    def rows(self) -> Iterator[Row]:
        header, width = self.header, len(self.header)
        envelope = {"header": header}
        below = islice(self.cells(), self.header_row, None)
        for number, cells in enumerate(below, self.header_row + 1):
            fields = {name: cell for name, cell in zip(header, cells, strict=False) if cell != ""}
            if len(cells) > width and _filled(cells[width:]):
                fault = (
                    f"It has {len(cells)} cells under {width} column names. Put a text that holds "
                    "the separator in double quotes, or name every column."
                )
                yield Row(number, {}, fault)
            elif _filled(cells) and cells != header:  # files that were joined repeat their header
                yield Row(number, fields, "", envelope)


def separators(sample: str, given: Mapping[str, str]) -> str:
    """Those that cut one of the first lines into several names, one of them the text's."""
    top = sample.splitlines()[:_ROWS_ABOVE_HEADER]
    return "".join(
        each
        for each in _SEPARATORS
        if any(each in line and "text" in columns.guess(line.split(each), given) for line in top)
    )


def delimited(source: Source, given: Mapping[str, str]) -> Table:
    import clevercsv  # slow to import

    sample = source.head(_DIALECT_SAMPLE)
    if len(sample) == _DIALECT_SAMPLE:
        sample = sample.rpartition("\n")[0] or sample
    possible = separators(sample, given) or _SEPARATORS
    dialect = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=possible)
    separator = (dialect and dialect.delimiter) or possible[0]
    # Tab-separated files often quote nothing, and then a quotation mark is just text.
    bare = separator == "\t" and '"' in sample and dialect and dialect.quotechar != '"'
    style = {"delimiter": separator, "quoting": csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL}
    table = _table("", partial(_csv_cells, source, **style), given)
    if len(table.header) == 1:  # then a comma is just text
        return _table("", partial(_csv_cells, source, delimiter="\x1f"), given)
    names = next(islice(table.cells(), table.header_row - 1, None), [])[1:]
    if names and all(name.startswith(" ") for name in names):
        return _table("", partial(_csv_cells, source, **style, skipinitialspace=True), given)
    return table


def sheets(source: Source, given: Mapping[str, str]) -> list[Table]:
    loaded = workbooks.sheets(source)
    return [_table(each.name, each.iter_rows, given) for each in loaded if each.height]


def _csv_cells(source: Source, **style: Any) -> Iterator[list[str]]:
    reader, start = csv.reader(source.lines(), strict=True, **style), 1
    try:
        for cells in reader:
            yield cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise Problem(
            f"The row that starts at line {start} has a quotation mark that is not closed, or not "
            f'doubled ({error}). Inside quotes, write " as "".'
        ) from error


def _table(sheet: str, cells: Cells, given: Mapping[str, str]) -> Table:
    """The header is the row with the most names that we know, or else the first full one."""
    top = [[str(cell).strip() for cell in row] for row in islice(cells(), _ROWS_ABOVE_HEADER)]

    def likeness(index: int) -> tuple[int, int]:
        found = columns.guess(top[index], given)
        return len(found) if "text" in found else 0, 0 if "text" in found else _count(top[index])

    if not top:
        return Table(sheet, cells, [], 1)
    index = max(range(len(top)), key=likeness)
    if any(map(UNSTORABLE.search, top[index])):
        raise Problem("Its column names are not readable text. Save it as UTF-8, and try again.")
    header: dict[str, None] = {}
    for position, name in enumerate(top[index], 1):
        header[f"{name} {position}" if name in header else name or f"column {position}"] = None
    return Table(sheet, cells, list(header), index + 1)


def _count(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _filled(cells: Sequence[Any]) -> bool:
    return any(str(cell).strip() for cell in cells)
