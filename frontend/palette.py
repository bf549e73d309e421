"""Classes take the colours in the order in which their project got them.

So each project starts with the clearest, and a colour outlasts renaming, reordering and retiring.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from annotation import classes
from annotation.models import PostClass, Project

COLOURS = 12

_class_ids: ContextVar[Callable[[], list[int]]] = ContextVar("class_ids")


@contextmanager
def of(project: Project) -> Iterator[None]:
    """Draw a page of this project. Its classes are read once, and only if one is shown."""
    token = _class_ids.set(cache(lambda: list(classes.successors(project))))
    try:
        yield
    finally:
        _class_ids.reset(token)


def colour(post_class: PostClass) -> str:
    """The CSS class that sets `--class`."""
    earlier = sum(pk < post_class.pk for pk in _class_ids.get()())
    return f"c{earlier % COLOURS}"
