"""The table of file formats. A new one is a module that defines a `Format`, and a line here.

The first format of each layout reads the files that no other recognises.
"""

from annotation.formats import jsonl, spreadsheets, text

FORMATS = {
    "jsonl": jsonl.JSONL,
    "csv": spreadsheets.CSV,
    "excel": spreadsheets.EXCEL,
    "text": text.TEXT,
}
READABLE = [name for name, each in FORMATS.items() if each.layout]
WRITABLE = [name for name, each in FORMATS.items() if each.write]
