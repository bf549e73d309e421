"""Opening a workbook. It is measured first, as each sheet is loaded as one full rectangle, and a
lone cell far from the rest costs gigabytes."""

import io
import re
import zipfile
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from annotation.reading import limits
from annotation.reading.sources import DAMAGE, OLD_EXCEL, Source
from jobs.problem import Problem

_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,9})(\d{1,9})["'][^<>/]*>""")
_UNREADABLE = (CalamineError, expat.ExpatError, ValueError, RuntimeError, OverflowError, *DAMAGE)


def sheets(source: Source) -> list[CalamineSheet]:
    content = io.BytesIO()
    with source.binary() as file:
        while content.tell() <= limits.WORKBOOK_BYTES and content.write(file.read(limits.MB)):
            pass
    try:
        if _size(content) > limits.WORKBOOK_BYTES or _cells(content) > limits.WORKBOOK_CELLS:
            raise Problem(
                f"A workbook may unpack to {limits.WORKBOOK_BYTES // limits.MB} MB and span "
                f"{limits.WORKBOOK_CELLS:,} cells. Save the sheet as CSV."
            )
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        return [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    except _UNREADABLE as error:
        raise Problem(
            f"This can't be read as a workbook ({error}). Save it again as .xlsx with no "
            "password, or as CSV."
        ) from error


def _size(content: io.BytesIO) -> int:
    if not zipfile.is_zipfile(content):
        return content.getbuffer().nbytes
    with zipfile.ZipFile(content) as archive:
        unpacked = sum(each.file_size for each in archive.infolist())
    return max(unpacked, content.getbuffer().nbytes)


def _cells(content: io.BytesIO) -> int:
    content.seek(0)
    if content.read(len(OLD_EXCEL)) == OLD_EXCEL:
        return _xls_cells(content.getvalue())
    with zipfile.ZipFile(content) as archive:
        names = archive.namelist()
        if any(name.lower().endswith("workbook.bin") for name in names):  # it can't be measured
            raise Problem("Binary workbooks (.xlsb) are not read. Save it as .xlsx, or as CSV.")
        cells = sum(_xlsx_cells(archive.read(name)) for name in names if "worksheets/" in name)
        return cells + (
            _OdsSpan(archive.read("content.xml")).cells if "content.xml" in names else 0
        )


def _xlsx_cells(sheet: bytes) -> int:
    letters, height = set(), 0
    for cell in _CELL.finditer(sheet):
        letters.add(cell[1])
        height = max(height, int(cell[2]))
    widths = (sum((c - 64) * 26**i for i, c in enumerate(reversed(each))) for each in letters)
    return height * max(widths, default=0)


def _xls_cells(content: bytes) -> int:
    import xlrd  # it keeps each row only as long as it is

    try:
        book = xlrd.open_workbook(
            file_contents=content,
            ragged_rows=True,
            on_demand=True,
            ignore_workbook_corruption=True,
            logfile=io.StringIO(),
        )
        cells = 0
        for sheet in book:
            cells += sheet.nrows * sheet.ncols
            book.unload_sheet(sheet.number)
    except Exception as error:  # on a damaged file, xlrd raises nearly any kind
        raise ValueError(error) from error
    return cells


class _OdsSpan:
    """Rows and cells come with a number of repeats, and empty ones pad a sheet to its far edges."""

    def __init__(self, content: bytes) -> None:
        self.cells = self.rows = self.columns = self.height = self.width = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.Parse(content, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table-row":
            self.rows += abs(int(attributes.get("table:number-rows-repeated", 1)))
            self.columns = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.columns += abs(int(attributes.get("table:number-columns-repeated", 1)))
            if any(name.startswith(("office:", "table:formula")) for name in attributes):
                self.height, self.width = self.rows, max(self.width, self.columns)

    def _end(self, tag: str) -> None:
        if tag == "table:table":
            self.cells += self.height * self.width
            self.rows = self.height = self.width = 0
