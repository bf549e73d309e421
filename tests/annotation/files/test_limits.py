"""Past a limit, or on a damaged file, the refusal is clear and takes little memory."""

import gzip
import io
import tracemalloc

import pytest
import xlsxwriter
import xlwt

from annotation.reading import limits
from jobs.problem import Problem
from tests.annotation.files.test_tables import workbook, zipped

DEEP = "[" * 100_000
ODS_CELL = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'


def far_corner():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "stray")
    return content.getvalue()


def xls(*cells):
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("one")
    for cell in [(0, 0, "text"), (1, 0, "Bridge down"), *cells]:
        sheet.write(*cell)
    book.save(content)
    return content.getvalue()


def ods(last_cell=""):
    """Padded to the sheet's far corner, as LibreOffice pads one that has styled columns."""
    rows = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">{first}'
        f'<table:table-cell table:number-columns-repeated="16382"/>{last}</table:table-row>'
        for repeats, first, last in [
            (1, ODS_CELL.format("text"), ""),
            (1, ODS_CELL.format("Bridge down"), ""),
            (1_048_573, "", ""),
            (1, "", last_cell),
        ]
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f'<table:table table:name="one">{rows}</table:table>',
        }
    )


def xlsb():
    return zipped({"[Content_Types].xml": "<Types/>", "xl/workbook.bin": b"\x83\x01\x00"})


def with_a_hole(content):
    return content[:600] + content[700:]


CASES = {
    "long.jsonl": (lambda: [{"text": "a" * 50_001}], "a post may have 50,000"),
    "deep.jsonl": (lambda: '{"text": "a", "b": ' + DEEP, "nested"),
    "deep.json": (lambda: DEEP, "nested"),
    "nested.jsonl": (lambda: '{"text": "a", "b": ' + "[" * 40 + "]" * 40 + "}", "nested"),
    "line.txt.gz": (lambda: gzip.compress(b"a" * 70 * limits.MB, 1), "Line 1 has over 8,000,000"),
    "value.json.gz": (lambda: gzip.compress(b'["' + b"a" * 70 * limits.MB, 1), "over 8,000,000"),
    "bomb.zip": (lambda: zipped({"a.txt": b"a\n" * 35 * limits.MB}), "unpacks to more than 64 MB"),
    "bomb.json.gz": (lambda: gzip.compress(b"[" + b" " * 70 * limits.MB), "unpacks to more than"),
    "corner.xlsx": (far_corner, "may unpack to 200 MB and span"),
    "corner.xls": (lambda: xls((65_535, 255, "stray")), "may unpack to 200 MB and span"),
    "corner.ods": (lambda: ods(ODS_CELL.format("stray")), "may unpack to 200 MB and span"),
    "binary.xlsb": (xlsb, "Save it as .xlsx"),
    "renamed.xlsx": (xlsb, "Save it as .xlsx"),
    "binary.xlsb.gz": (lambda: gzip.compress(xlsb()), "Save it as .xlsx"),
    "unclosed.ods": (lambda: ods("<table:table-cell>"), "can't be read as a workbook"),
    "cut.xls": (lambda: xls()[:1500], "can't be read as a workbook"),
    "cut.csv.gz": (lambda: gzip.compress(b"text\n" + b"post\n" * 99)[:-9], "damaged or cut short"),
    "cut.zip": (lambda: zipped({"a.csv": "text\na"})[:40], "damaged or cut short"),
    "cut.xlsx": (lambda: workbook(one=[["text"]])[:900], "damaged or cut short"),
    "holed.xlsx": (lambda: with_a_hole(workbook(one=[["text"]])), "can't be read as a workbook"),
    "photos.zip": (lambda: zipped({"a.jpg": "x"}), "holds no CSV"),
    "photo.csv": (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
    "locked.xlsx": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "can't be read as a workbook"),
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_by_name_in_bounded_memory(read, file, name):
    make, cause = CASES[name]
    path = file(name, make())
    tracemalloc.start()
    try:
        with pytest.raises(Problem, match=f"^{name}.*{cause}"):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 60 * limits.MB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("make", [xls, ods])
def test_empty_cells_do_not_count_towards_a_workbook_s_span(read, file, make):
    [post] = read(file(f"a.{make.__name__}", make()))
    assert post["text"] == "Bridge down"


@pytest.mark.parametrize(("limit", "cause"), [("ROWS", "rows at most"), ("FILE_BYTES", "may have")])
def test_too_many_rows_or_bytes(read, file, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(Problem, match=cause):
        read(file("a.txt", "a\nb\nc\nd\n"))
