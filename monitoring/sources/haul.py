"""What every kind of source yields, and what they share in making it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC
from hashlib import blake2b
from typing import Any

from annotation import bulk
from annotation.reading import checking
from annotation.reading.dates import Dates
from annotation.reading.report import ImportReport
from annotation.records import Fields, Record
from jobs.problem import Problem
from monitoring.models.sources import Seen, Source

MOST_POSTS = 500  # in one haul, which is one transaction


@dataclass
class Haul:
    """What a source has read. It is stored whole, with its cursor, or not at all."""

    cursor: dict[str, Any]
    wait: float = 0  # seconds until the next turn, if this haul is the turn's last
    posts: list[Record] = field(default_factory=list)
    edits: list[Record] = field(default_factory=list)  # these replace the posts with their ids
    deletions: list[str] = field(default_factory=list)  # ids
    seen: list[Seen] = field(default_factory=list)
    refused: int = 0
    notices: list[str] = field(default_factory=list)
    report: ImportReport = field(default_factory=ImportReport)  # of what was stored, with its notes
    behind: str = ""
    progress: float | None = None
    finished: bool = False

    def record(self, fields: Fields) -> Record | None:
        """The post, checked as a file's would be. One that can't be stored is counted."""
        try:
            record = checking.record(fields, Dates(UTC), lambda note: None, from_platform=True)
        except Problem as problem:
            self.refuse(f"The post {str(fields.get('id'))[:100]!r} was left out. {problem}")
            return None
        return record if record.text.strip() else None

    def offer(self, record: Record, seen: Seen) -> None:
        """Take a post that is new to the source, or whose text has changed since it was `seen`."""
        before, now = seen.state.get("text"), digest(record.text)
        if before != now:
            (self.edits if before else self.posts).append(record)
            seen.state["text"] = now
            self.seen.append(seen)

    def refuse(self, cause: str) -> None:
        self.refused += 1
        self.notices.append(cause)


def digest(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=16).hexdigest()


def recall(source: Source, keys: Iterable[str]) -> dict[str, Seen]:
    """The row for each key. That of a key that the source has not seen is blank, and unsaved."""
    rows = {key: Seen(source=source, key=key, state={}) for key in keys}
    return rows | {each.key: each for each in source.seen.filter(key__in=bulk.among(rows))}
