"""Which of a file's columns holds which of Tocsin's fields."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence

from annotation.records import RESERVED, Fields
from jobs.problem import Problem

# For each field, the names that people give its column, the likeliest first.
NAMES = {
    "text": "text, full text, tweet text, tweet, message, message text, post text, content, "
    "raw content, tweet content, post content, body, post, sms, comment, sentence, caption, "
    "texto, mensaje, mensagem, texte, testo, nachricht, teks, pesan",
    "id": "id, id str, tweet id, post id, message id, status id, msg id",
    "created_at": "created at, timestamp, date time, date and time, posted at, published at, "
    "created, tweet time, tweet created at, post date, date posted, sent at, received at, "
    "date, time, when, fecha, datum",
    "label": "label, class, class label, corrected label, category, class name, information type, "
    "categoria",
    "labels": "labels, classes, categories",
    "rationales": "rationales, rationale, informative content, evidence, snippets",
    "author": "author, screen name, user screen name, author username, username, handle, sender, "
    "user, from, autor",
    "repost_of_author": "repost of author, retweeted user, retweeted username",
    "language": "language, lang",
    "priority": "priority",
    "hint": "hint",
    "split": "split",
    "annotator": "annotator, labelled by, labeled by, coder",
}


def key(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


_KEYS = {field: [key(name) for name in names.split(",")] for field, names in NAMES.items()}


def guess(columns: Sequence[str], given: Mapping[str, str]) -> dict[str, str]:
    """The column for each field that has one. What a person said stands."""
    by_key = {key(name): name for name in reversed(columns)}
    by_key |= {key(name): name for name in columns if name in NAMES}
    found = {
        field: name if name in columns else by_key[key(name)]
        for field, name in given.items()
        if name and key(name) in by_key
    }
    for field, keys in _KEYS.items():
        names = (by_key[each] for each in keys if each in by_key)
        if field not in given and (name := next((n for n in names if n not in found.values()), "")):
            found[field] = name
    if "label" in found and "labels" in found:
        # One is the label, and the other is only a namesake, unless both are spelled as ours.
        for field in ("labels", "label"):
            if found[field] != field and field not in given:
                del found[field]
                break
    return found


def check(columns: Sequence[str], found: Mapping[str, str], given: Mapping[str, str]) -> None:
    seen = ", ".join(f"“{name[:40]}”" for name in columns[:40]) or "none"
    for field, name in given.items():
        if name and field not in found:
            raise Problem(f"There is no column “{name}” for {field}. The columns are: {seen}.")
    if "text" not in found and not columns:
        raise Problem(
            "This file has no rows of posts. From pandas, write it with "
            "to_json(orient='records', lines=True) or to_csv()."
        )
    if "text" not in found:
        raise Problem(
            f"No column looks like the posts' text. The columns are: {seen}. Say which it is "
            "(--column text=NAME), or name it “text” in the first row."
        )


def renamer(
    columns: Sequence[str], found: Mapping[str, str], given: Mapping[str, str]
) -> Callable[[Fields], Fields]:
    """A function that gives a row's fields Tocsin's names."""
    names = {name: field for field, name in found.items() if name != field}
    # A column that has one of our names but not its meaning is kept under another.
    displaced = (found.keys() | given.keys()) & RESERVED - set(found.values())
    names |= {name: f"original_{name}" for name in displaced}
    # Spreadsheets often keep the time of day in a column of its own.
    clock = next((name for name in columns if key(name) == "time"), None)
    if key(found.get("created_at", "")) != "date" or clock in found.values():
        clock = None

    def renamed(row: Fields) -> Fields:
        fields = {names.get(name, name): value for name, value in row.items()}
        if (
            clock
            and ":" in str(fields.get(clock))
            and ":" not in str(fields.get("created_at", ":"))
        ):
            fields["created_at"] = f"{fields['created_at']} {fields.pop(clock)}"
        return fields

    return renamed if names else lambda row: row
