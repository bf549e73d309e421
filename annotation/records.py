"""A post on its way in or out, whatever the file's format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from annotation.words import Span


@dataclass(slots=True)
class Answer:
    """What one person, or a file as a whole, says about a post."""

    labels: list[str]
    rationales: list[Span] | None = None
    priority: str = ""
    by: str = ""


@dataclass(slots=True)
class Record:
    id: str
    text: str
    created_at: datetime | None = None
    author: str = ""
    repost_of_author: str = ""
    language: str = ""
    split: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    answers: list[Answer] = field(default_factory=list)
