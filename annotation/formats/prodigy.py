"""Prodigy's JSONL, as `db-out` writes it and `db-in` reads it."""

from collections.abc import Iterator

from annotation import words
from annotation.formats import jsonl, tools
from annotation.formats.format import Format, Layout, Outgoing
from annotation.reading.sources import Row
from annotation.records import Fields, labels_of, one_per_annotation

_OWN = ("tokens", "spans", "accept", "answer", "options", "label", "meta", "config", "html")


def recognises(row: Row) -> bool:
    fields = row.fields
    if "_input_hash" in fields or (isinstance(fields.get("options"), list) and "meta" in fields):
        return True
    answered = fields.get("answer") in ("accept", "reject", "ignore")
    return answered and bool({"spans", "accept", "label"} & fields.keys())


def read(row: Row) -> Iterator[Fields]:
    task = row.fields
    rest = {k: v for k, v in task.items() if k not in _OWN and not k.startswith("_")}
    rest = (task.get("meta") or {}) | rest
    if task.get("answer") != "accept":  # whatever else it holds was a suggestion, or was wrong
        yield rest
        return
    # In the choice interface, `label` is only a heading.
    accepted = task["accept"] if "accept" in task else [task["label"]] if "label" in task else []
    titles = {each["id"]: each.get("text") for each in task.get("options", [])}
    classes = [each if isinstance(each, str) else titles.get(each) or each for each in accepted]
    spans = [(each["start"], each["end"], each.get("label")) for each in task.get("spans", [])]
    if by := task.get("_annotator_id") or task.get("_session_id"):
        rest["annotator"] = by
    yield tools.answer(classes, spans, rest)


def write(export: Outgoing) -> Iterator[bytes]:
    options = [{"id": name, "text": name} for name in export.classes]
    rows = (row for post in export.posts() for row in one_per_annotation(post))
    return jsonl.lines(_task(row) | {"options": options} for row in rows)


def _task(row: Fields) -> Fields:
    text, spans = row["text"], row.get("rationales", [])
    tokens = tools.tokens(text, spans)
    task = {
        "text": text,
        "tokens": [
            {
                "text": text[start:end],
                "start": start,
                "end": end,
                "id": index,
                "ws": text[end : end + 1].isspace(),
            }
            for index, (start, end, _) in enumerate(tokens)
        ],
        "meta": tools.extras(row),
    }
    if labels_of(row) or spans:
        task |= {"answer": "accept", "accept": labels_of(row), "spans": []}
    for start, end in spans:
        span = {"start": start, "end": end, "label": tools.TAG}
        if covered := words.overlapping(tokens, [(start, end)]):
            span |= {"token_start": covered[0], "token_end": covered[-1]}  # the end is inclusive
        task["spans"].append(span)
    if "annotator" in row:
        task["_annotator_id"] = task["_session_id"] = task["meta"].pop("annotator")
    return task


PRODIGY = Format(
    "Prodigy",
    Layout.JSON,
    recognises,
    read,
    has_columns=True,
    write=write,
    suffix=".prodigy.jsonl",
    use="For its db-in command.",
    needs_text=True,
)
