"""Turns a post's fields into a record, or into a Problem that says what is wrong with them."""

import ast
import math
import re
import unicodedata
from collections.abc import Callable
from datetime import date, time, timedelta
from typing import Any

from annotation import words
from annotation.classes import LONGEST_NAME
from annotation.hints import LONGEST_ANSWER
from annotation.models import Annotation, Split
from annotation.names import PLACEHOLDERS, name_key
from annotation.reading import limits, snippets
from annotation.reading.dates import Dates, NotADate
from annotation.records import ANSWER_FIELDS, RESERVED, Answer, Fields, Record
from jobs.problem import Problem

Note = Callable[[str], None]

ROUNDED_ID = (
    "A spreadsheet has rounded these ids, as in 9.06E+17. The posts are kept under new ids; to "
    "keep the real ones, import the file as it was before the spreadsheet saved it."
)
NO_TIME = "The platform gave a post an impossible time, so the post is kept without one."
LOST_SNIPPET = "A rationale's words are not in its post, so that piece was left out."
PLACEHOLDER = "A label or a hint such as N/A was taken to mean that the post has none."
PREDICTION = "Predictions in the file were left out: they are not labels."

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_EXPONENT = re.compile(r"\d([.,]\d+)?[eE]\+\d\d")
_QUOTED_NUMBER = re.compile(r"""=?['"]*(\d+)(?:\.0)?['"]*""")
_SPLITS = {name: name for name in Split.values} | {"training": "train", "testing": "test"}
_SPLITS |= dict.fromkeys(["val", "validation", "dev"], "valid")
_PRIORITIES = {name: name for name in Annotation.Priority.values}
_ORIGINS = {name: name for name in Annotation.Origin.values}
_ANSWERING = frozenset(ANSWER_FIELDS)


def record(fields: Fields, dates: Dates, note: Note, from_platform: bool = False) -> Record:
    """In a person's own file a bad time may mean a wrong column. A platform's is beyond mending."""
    text = _string(fields.get("text"), "text")
    if len(text) > limits.POST_CHARACTERS:
        raise Problem(
            f"The text has {len(text):,} characters, and a post may have "
            f"{limits.POST_CHARACTERS:,}. Split it."
        )
    made = Record("", text)
    if not RESERVED.issuperset(fields):
        made.metadata = _plain({k: v for k, v in fields.items() if k not in RESERVED}, 0)
    if "id" in fields:
        _identify(made, fields["id"], note)
    if "created_at" in fields:
        try:
            made.created_at = dates.read(fields["created_at"])
        except NotADate:
            if not from_platform:
                raise
            note(NO_TIME)
            made.metadata["original_created_at"] = _plain(fields["created_at"], 0)
    for name in ("author", "repost_of_author", "language"):
        if name in fields:
            setattr(made, name, _string(fields[name], name).strip())
    if "split" in fields:
        made.split = _choice(fields, "split", _SPLITS)
    if fields.get("annotations"):
        made.answers = _answers(fields["annotations"], text, note)
    if not made.answers and not _ANSWERING.isdisjoint(fields):
        made.answers = _answers([fields], text, note)
    if fields.get("prediction"):
        note(PREDICTION)
    return made


def _identify(made: Record, value: Any, note: Note) -> None:
    given = _string(value, "id").strip()
    if given.isdigit() and not isinstance(value, float):
        made.id = given
    elif _EXPONENT.fullmatch(given) or (isinstance(value, float) and value >= 1e15):
        note(ROUNDED_ID)
        made.metadata["original_id"] = given
    else:
        number = _QUOTED_NUMBER.fullmatch(given)
        made.id = number[1] if number else given
    if len(made.id) > limits.ID_CHARACTERS:
        raise Problem(f"An id may have {limits.ID_CHARACTERS} characters. Is it the right column?")


def _answers(given: Any, text: str, note: Note) -> list[Answer]:
    if not isinstance(given, list) or not all(isinstance(each, dict) for each in given):
        raise Problem('annotations should be a list, such as [{"annotator": ..., "label": ...}].')
    answers: list[Answer] = []
    for position, fields in enumerate(given, 1):
        answer = Answer(
            _labels(fields, note),
            _rationales(fields.get("rationales"), text, note),
            _choice(fields, "priority", _PRIORITIES),
            _string(fields.get("annotator"), "annotator").strip()[: limits.NAME_CHARACTERS],
            _choice(fields, "label_origin", _ORIGINS) or Annotation.Origin.IMPORTED.value,
            str(fields.get("ruling")).lower() == "true",
            _name(fields["hint"], "hint", LONGEST_ANSWER, note) if "hint" in fields else "",
        )
        if any(answer.by == earlier.by for earlier in answers):
            answer.by = f"{answer.by[:140] or 'annotator'} {position}"
        if answer.labels or answer.rationales or answer.priority or answer.hint:
            answers.append(answer)
    return answers


def _labels(fields: Fields, note: Note) -> list[str]:
    several = _listed(fields.get("labels"))
    if isinstance(several, str):
        several = re.split(r"[;|\n]" if re.search(r"[;|\n]", several) else ",", several)
    names: dict[str, str] = {}
    for given in (_listed(fields.get("label")), several):
        for each in given if isinstance(given, list) else [given]:
            if name := _name(each, "label", LONGEST_NAME, note):
                names.setdefault(name_key(name), name)
    return list(names.values())


def _name(given: Any, field: str, longest: int, note: Note) -> str:
    """A label or a hint, or "" if the cell holds none."""
    name = " ".join(unicodedata.normalize("NFC", _string(given, field)).split())
    if len(name) > longest:
        raise Problem(
            f"“{name[:40]}…” is too long for a {'class' if field == 'label' else field}. Is it "
            f"the right column (--column {field}=NAME)?"
        )
    if (key := name_key(name)) in PLACEHOLDERS:
        note(PLACEHOLDER)
        return ""
    return name if key else ""


def _rationales(given: Any, text: str, note: Note) -> list[words.Span] | None:
    given = _listed(given)
    if given is None:
        return None
    if not isinstance(given, list):
        given = snippets.SEPARATOR.split(_string(given, "rationale"))
    spans: list[words.Span] = []
    for each in given:
        if not isinstance(each, str):
            spans.append(_span(each))
        elif snippet := each.strip():
            found = snippets.locate(text, snippet, after=spans[-1][1] if spans else 0)
            spans += found
            if not found:
                note(LOST_SNIPPET)
    return words.checked_spans(text, spans) if spans or not given else None


def _span(given: Any) -> words.Span:
    try:
        pair = (given["start"], given["end"]) if isinstance(given, dict) else given
        start, end = map(float, pair)
        if start.is_integer() and end.is_integer():
            return int(start), int(end)
    except (KeyError, TypeError, ValueError, OverflowError):
        pass
    raise Problem(
        f"{ascii(given)[:60]} is not a span. Rationales are pairs of whole numbers, as in "
        "[[0, 16], [20, 25]]."
    )


def _listed(value: Any) -> Any:
    """A cell holds a list as JSON or Python would write it."""
    if isinstance(value, str) and value.startswith("[") and len(value) < limits.POST_CHARACTERS:
        try:
            items = list(ast.literal_eval(value))
            repr(items)  # raises on a hexadecimal number of thousands of digits
            return items
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            pass
    return value


def _choice(fields: Fields, name: str, choices: dict[str, str]) -> str:
    given = _string(fields.get(name), name).strip()
    if given and given.lower() not in choices:
        raise Problem(
            f"The {name} “{given[:40]}” is not one of {', '.join(dict.fromkeys(choices.values()))}"
            f". Change it, or keep that column as metadata (--column {name}=)."
        )
    return choices.get(given.lower(), "")


def _string(value: Any, name: str) -> str:
    if isinstance(value, str):
        if found := UNSTORABLE.search(value):
            what = "a NUL character" if found[0] == "\0" else "half of an emoji (a lone surrogate)"
            raise Problem(
                f"The {name} has {what} at position {found.start()}, which can't be stored. "
                "Remove it."
            )
        return value
    if isinstance(value, list | dict):
        raise Problem(f"The {name} should be one value, not {ascii(value)[:60]}.")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _plain(value: Any, depth: int) -> Any:
    """Metadata as JSON that every database stores unchanged."""
    if isinstance(value, str):
        return _string(value, "metadata")
    if depth > limits.NESTING:
        raise Problem(f"It is nested more than {limits.NESTING} levels deep.")
    if isinstance(value, dict):
        return {_string(k, "metadata"): _plain(v, depth + 1) for k, v in value.items()}
    if isinstance(value, list):
        return [_plain(each, depth + 1) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, date | time | timedelta) or (
        isinstance(value, int) and value >> 63 not in (0, -1)
    ):
        return str(value)
    return value
