"""Finds the handles, e-mail addresses and phone numbers in a text, and replaces them."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

_SITES = r"twitter\.com|x\.com|t\.me|facebook\.com|instagram\.com|bsky\.app/profile|wa\.me"
_PERSONAL = re.compile(
    r"(?P<email>(?<![\w.+-])\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+)"
    r"|(?<![A-Za-z\d])@(?P<user>\w+(?:[.-]\w+)*(?:@[\w-]+(?:\.[\w-]+)+)?)"
    rf"|\b(?:{_SITES})/(?P<profile>\+?\w+(?:[.:-]\w+)*)"
    r"|(?P<date>\b(?:(?:19|20)\d\d[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d)\b)"
    r"|(?P<phone>(?<!\d)(?<!\d[.,])\(?\+?\d(?:[ \u00a0.()\u2011-]{0,2}\d){6,}(?![,:]?\d))"
)
# Figures that matter in a disaster, and that have as many digits as a phone number: counts in
# the millions, coordinates and ranges.
_FIGURE = re.compile(
    r"[1-9]\d{0,2}(?:[ .\u00a0]000){2,}|[1-9]\d?(?:[ .\u00a0]\d{3}){2}|[1-9]\d{0,3}0{5,}"
    r"|\d{1,3}\.\d{5,}(?:[ -]+\d{1,3}\.\d{4,})?|\d{1,3}\.\d{4}[ -]+\d{1,3}\.\d{4}"
    r"|(?:19|20)\d\d-(?:19|20)\d\d|[1-9]\d*00-[1-9]\d*00"
)


class Edit(NamedTuple):
    start: int
    end: int
    new: str


def _placeholder(kind: str, name: str) -> str:
    return kind if kind == "user" else f"[{kind}]"


def spans(text: str, rename: Callable[[str, str], str] = _placeholder) -> list[Edit]:
    """What to replace, in order. `rename` is given user, email or phone, and the name itself."""
    edits = []
    for found in _PERSONAL.finditer(text):
        kind = found.lastgroup or ""
        name = found[kind]
        if kind == "phone" and not _FIGURE.fullmatch(name):
            digits = "".join(str(int(each)) for each in name if each.isdecimal())
            edits.append(Edit(*found.span(kind), rename(kind, digits)))
        elif kind in ("email", "user", "profile"):
            edits.append(Edit(*found.span(kind), rename(kind.replace("profile", "user"), name)))
    return edits


def mask(text: str, edits: Sequence[Edit] | None = None) -> str:
    for start, end, new in reversed(spans(text) if edits is None else edits):
        text = text[:start] + new + text[end:]
    return text


def moved(marked: Iterable[Sequence[Any]], edits: Sequence[Edit]) -> list[Any]:
    """Spans over the same words in the masked text. One that cuts a name takes in all of it."""
    return [
        [_offset(start, edits, is_end=False), _offset(end, edits, is_end=True), *rest]
        for start, end, *rest in marked
    ]


def _offset(old: int, edits: Sequence[Edit], is_end: bool) -> int:
    shift = 0
    for start, end, new in edits:
        if old <= start:
            break
        if old < end:
            return start + shift + (len(new) if is_end else 0)
        shift += len(new) - (end - start)
    return old + shift
