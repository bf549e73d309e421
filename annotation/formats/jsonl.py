"""Tocsin's own JSONL, and any other JSON whose objects are posts."""

from collections.abc import Iterable, Iterator

import orjson

from annotation.formats.format import Format, Layout, Outgoing
from annotation.reading.sources import Row
from annotation.records import Fields


def read(row: Row) -> Iterable[Fields]:
    inner = row.fields.get("data")
    wraps = isinstance(inner, list) and all(isinstance(each, dict) for each in inner)
    return inner if inner and wraps and "text" not in row.fields else (row.fields,)


def lines(values: Iterable[Fields]) -> Iterator[bytes]:
    return (orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE) for value in values)


def write(export: Outgoing) -> Iterator[bytes]:
    return lines(export.posts())


JSONL = Format(
    "Tocsin JSONL",
    Layout.JSON,
    read=read,
    has_columns=True,
    write=write,
    suffix=".jsonl",
    use="Everything, for scripts or for another Tocsin.",
)
