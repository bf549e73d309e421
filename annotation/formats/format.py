"""What a file format is made of."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from annotation.reading.sources import Row, Source
from annotation.records import Fields


class Layout(Enum):
    """How a file is cut into rows."""

    TABLE = "table"
    JSON = "json"
    LINES = "lines"


class Outgoing(Protocol):
    """What a writer is given."""

    name: str  # the project's slug
    classes: list[str]
    actionable: list[str]
    multi_label: bool
    has_predictions: bool

    @property
    def has_hints(self) -> bool: ...

    def posts(self) -> Iterator[Fields]: ...

    def metadata(self) -> Iterator[Fields]:
        """Each post's metadata alone, which is quicker to go through than the posts."""


# What a reader may raise on a row that is not laid out as it expects. The row is then refused.
MISSHAPEN = (KeyError, IndexError, TypeError, AttributeError, ValueError, RecursionError)


def as_it_is(row: Row) -> Iterable[Fields]:
    return (row.fields,)


@dataclass(frozen=True)
class Format:
    title: str

    # Reading. A format with no layout is only written.
    layout: Layout | None = None
    recognises: Callable[[Row], object] | None = None
    read: Callable[[Row], Iterable[Fields]] = as_it_is
    cut: Callable[[Source], Iterator[Row]] | None = None  # for Layout.LINES
    has_columns: bool = False  # their names are the user's own, and have to be guessed
    file_per_annotator: bool = False  # in a zip

    # Writing.
    write: Callable[[Outgoing], Iterator[bytes]] | None = None
    suffix: str = ""
    media_type: str = "application/x-ndjson"
    use: str = ""  # who would want it
    needs_text: bool = False
    needs_splits: bool = False  # every post gets one, drawn if its file gave none
    holds_predictions: bool = True
    needs_predictions: bool = False
    needs_metadata: tuple[str, ...] = ()  # fields that stay when the rest is left out
