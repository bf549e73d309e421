"""What became of a file's rows, so that nothing is dropped or changed in silence."""

from dataclasses import asdict, dataclass, field
from typing import Any

MOST_REFUSALS = 1000
MOST_EXAMPLES = 5


@dataclass
class Note:
    count: int = 0
    examples: list[str] = field(default_factory=list)


@dataclass
class ImportReport:
    format: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # the file's name for each field
    posts: int = 0
    added: int = 0
    already_there: int = 0
    annotations: int = 0
    without_text: int = 0
    refused: int = 0
    new_classes: list[str] = field(default_factory=list)
    refusals: list[dict[str, str]] = field(default_factory=list)
    notes: dict[str, Note] = field(default_factory=dict)

    def note(self, message: str, where: str = "") -> None:
        note = self.notes.setdefault(message, Note())
        note.count += 1
        if where and len(note.examples) < MOST_EXAMPLES:
            note.examples.append(where)

    def refuse(self, where: str, cause: str) -> None:
        self.refused += 1
        if len(self.refusals) < MOST_REFUSALS:
            # A cause may quote a character that can't be stored.
            printable = "".join(each if each.isprintable() else "\ufffd" for each in cause)
            self.refusals.append({"where": where, "cause": printable})

    def as_json(self) -> dict[str, Any]:
        notes = [{"message": message, **asdict(note)} for message, note in self.notes.items()]
        return asdict(self) | {"notes": notes}
