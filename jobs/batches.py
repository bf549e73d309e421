"""Long work, cut into batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def in_batches(
    items: Sequence[Item], size: int, progress: Callable[[float], None] | None = None
) -> Iterator[Sequence[Item]]:
    """Before each batch, `progress` is told the share that is done. It raises to cancel."""
    for start in range(0, len(items), size):
        if progress:
            progress(start / len(items))
        yield items[start : start + size]
