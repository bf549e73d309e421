"""Starting, running and teaching a project's tracker."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction

from annotation import settling
from annotation.models import Project
from annotation.records import Record


@contextmanager
def sifting(project: Project, records: Sequence[Record]) -> Iterator[list[Record]]:
    """The records to keep, inside a transaction that also holds what the tracker learned.

    Call it outside any transaction: the slow work is done before this one begins.
    """
    with transaction.atomic():
        settling.lock(project)
        yield list(records)
