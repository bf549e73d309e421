"""doccano's JSONL. Its offsets count UTF-16 units, so each emoji before a span counts twice."""

from collections.abc import Iterator
from typing import Any

from annotation.formats import jsonl, tools
from annotation.formats.format import Format, Layout, Outgoing
from annotation.reading.sources import Row
from annotation.records import Fields, labels_of, one_per_annotation

_OWN = ("text", "data", "label", "labels", "cats", "entities", "relations", "Comments")


def recognises(row: Row) -> bool:
    fields = row.fields
    tagged = fields.get("label") or fields.get("labels")
    return (
        any(isinstance(fields.get(name), list) for name in ("cats", "Comments", "relations"))
        or (isinstance(tagged, list) and all(map(_is_span, tagged)) and bool(tagged))
        or (isinstance(fields.get("data"), str) and "text" not in fields)
    )


def read(row: Row) -> Iterator[Fields]:
    fields = row.fields
    text = fields.get("text", fields.get("data"))
    if not text:
        return
    marks = []
    for name in ("cats", "label", "labels", "entities"):
        given = fields.get(name) or []
        marks += given if isinstance(given, list) else [given]
    triples = (
        (each["start_offset"], each["end_offset"], each["label"])
        if isinstance(each, dict)
        else each
        for each in marks
        if _is_span(each)
    )
    spans = [
        (_code_points(text, start), _code_points(text, end), tag) for start, end, tag in triples
    ]
    rest = {name: value for name, value in fields.items() if name not in _OWN}
    if fields.get("Comments"):
        rest["comments"] = fields["Comments"]
    yield {"text": text} | tools.answer([each for each in marks if not _is_span(each)], spans, rest)


def write(export: Outgoing) -> Iterator[bytes]:
    return jsonl.lines(_line(row) for post in export.posts() for row in one_per_annotation(post))


def _line(row: Fields) -> Fields:
    text = row["text"]
    entities = [
        [_units(text[:start]), _units(text[:end]), tools.TAG]
        for start, end in row.get("rationales", [])
    ]
    rest = {f"original_{k}" if k in _OWN else k: v for k, v in tools.extras(row).items()}
    return {"text": text, "cats": labels_of(row), "entities": entities} | rest


def _is_span(mark: Any) -> bool:
    return (isinstance(mark, dict) and "start_offset" in mark) or (
        isinstance(mark, list) and len(mark) == 3
    )


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _code_points(text: str, units: int) -> int:
    """An offset outside the text stays outside it, to be refused."""
    if units < 0 or text.isascii():
        return units
    before = text.encode("utf-16-le", "surrogatepass")[: 2 * units]
    return len(before.decode("utf-16-le", "surrogatepass")) + units - len(before) // 2


DOCCANO = Format(
    "doccano",
    Layout.JSON,
    recognises,
    read,
    has_columns=True,
    file_per_annotator=True,
    write=write,
    suffix=".doccano.jsonl",
    use="For a project of the type “Intent detection and slot filling”.",
    needs_text=True,
)
