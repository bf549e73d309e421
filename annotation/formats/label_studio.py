"""Label Studio's JSON, and the labelling config that goes with what Tocsin writes."""

from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import orjson

from annotation.formats import tools
from annotation.formats.format import Format, Layout, Outgoing
from annotation.reading.sources import Row
from annotation.records import ANSWER_FIELDS, Fields, labels_of

_CHOICES, _SPANS, _TEXT = "label", "rationale", "text"  # the names of the config's elements


def recognises(row: Row) -> bool:
    fields = row.fields
    return isinstance(fields.get("data"), dict) and "text" not in fields


def read(row: Row) -> Iterator[Fields]:
    task = row.fields
    made = task.get("annotations") or task.get("completions") or []
    made = [each for each in made if not each.get("was_cancelled")]
    post = {"id": task.get("id")} | task["data"] | {"annotations": list(map(_answer, made))}
    if others := [one for each in made for one in each["result"] if not _kind(one)]:
        post["other_results"] = others  # such as ratings and comments, kept as metadata
    yield post | {"prediction": True} if task.get("predictions") else post


def write(export: Outgoing) -> Iterator[bytes]:
    yield b"["
    for index, post in enumerate(export.posts()):
        yield (b",\n" if index else b"\n") + orjson.dumps(_task(post))
    yield b"\n]\n"


def write_config(export: Outgoing) -> Iterator[bytes]:
    view, add = ElementTree.Element("View"), ElementTree.SubElement
    add(add(view, "Labels", name=_SPANS, toName=_TEXT), "Label", value=tools.TAG)
    add(view, "Text", name=_TEXT, value="$text")
    how_many = "multiple" if export.multi_label else "single"
    choices = add(view, "Choices", name=_CHOICES, toName=_TEXT, choice=how_many)
    for name in export.classes:
        add(choices, "Choice", value=name)
    ElementTree.indent(view)
    yield ElementTree.tostring(view, "utf-8") + b"\n"


def _kind(result: Fields) -> str:
    """Results are told apart by their type, as their names differ from one config to the next."""
    about_a_span = "start" in result.get("value", {})
    read = ["labels"] if about_a_span else ["choices", "taxonomy"]
    return result["type"] if result.get("type") in read else ""


def _answer(annotation: Fields) -> Fields:
    classes: list[Any] = []
    spans, extras = [], {}
    if by := annotation.get("completed_by"):
        extras["annotator"] = (by.get("email") or by["id"]) if isinstance(by, dict) else by
    for result in annotation["result"]:
        kind, value = _kind(result), result.get("value", {})
        if kind == "choices":
            classes += value["choices"]
        elif kind == "taxonomy":
            classes += [path[-1] for path in value["taxonomy"]]
        elif kind == "labels":
            spans += [(value["start"], value["end"], tag) for tag in value.get("labels") or [""]]
        extras |= result.get("meta", {}).get("tocsin", {})
    return tools.answer(classes, spans, extras)


def _task(post: Fields) -> Fields:
    text, prediction = post["text"], post.pop("prediction", None)
    answers = post.pop("annotations", None) or [
        {k: post.pop(k) for k in ANSWER_FIELDS if k in post}
    ]
    task = {
        "data": post,
        "annotations": [{"result": _results(text, each)} for each in answers if each],
    }
    if prediction:
        said = {k: v for k, v in prediction.items() if k in ANSWER_FIELDS and v}
        task["predictions"] = [
            {
                "model_version": f"Tocsin model {prediction['model']}",
                "score": max(prediction["scores"].values()),
                "result": _results(text, said),
            }
        ]
    return task


def _results(text: str, answer: Fields) -> list[Fields]:
    def result(name: str, type: str, **value: Any) -> Fields:
        return {"from_name": name, "to_name": _TEXT, "type": type, "value": value}

    results = [result(_CHOICES, "choices", choices=labels_of(answer))]
    if extras := tools.extras(answer):
        results[0]["meta"] = {"tocsin": extras}
    return results + [
        result(_SPANS, "labels", start=start, end=end, text=text[start:end], labels=[tools.TAG])
        for start, end in answer.get("rationales", [])
    ]


TASKS = Format(
    "Label Studio",
    Layout.JSON,
    recognises,
    read,
    has_columns=True,
    write=write,
    suffix=".label-studio.json",
    media_type="application/json",
    use="Tasks with their annotations. Set up the project with the config first.",
    needs_text=True,
)
CONFIG = Format(
    "Label Studio config",
    write=write_config,
    suffix=".label-studio.xml",
    media_type="application/xml",
    use="The labelling setup that matches those tasks.",
)
