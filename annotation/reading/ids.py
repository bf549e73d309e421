"""Gives each post of a file an id of its own, the same one each time that the file is read."""

from hashlib import blake2b

from annotation.reading.checking import Note
from annotation.records import Record

SHARED_ID = (
    "An earlier row has the same id and another text. Both are kept: this one's id is longer."
)


class Ids:
    """Holds hashes, not strings, so that a million ids take about 100 MB."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.texts: dict[int, int] = {}
        self.repeats: dict[int, int] = {}

    def supply(self, record: Record) -> None:
        """Rows that are alike in everything are reposts, and are numbered.

        Each annotator's rows are numbered apart, so that their answers meet on one post.
        """
        made = _digest(f"{record.text}\0{record.created_at}\0{record.author}")
        key = hash((made, record.answers[0].by if record.answers else ""))
        turn = self.repeats[key] = self.repeats.get(key, 0) + 1
        record.id = f"t{made}" if turn == 1 else f"t{made}-{turn}"

    def tell_apart(self, record: Record, note: Note) -> None:
        text = hash(record.text)
        if self.texts.setdefault(hash(record.id), text) != text:
            note(SHARED_ID)
            record.id = lengthened(record)


def lengthened(record: Record) -> str:
    """An id for a post whose own is taken by another text."""
    return f"{record.id}~{_digest(record.text)[:8]}"


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()
