import pytest

from annotation import ingest
from monitoring.tracking import service
from tests.monitoring.tracking import streams


@pytest.fixture
def tracked(project):
    service.start(project, streams.seeds(), use_encoder=False)
    return project


@pytest.fixture
def arrive(project):
    """`arrive(records)` takes them as a live source does, and gives the ids of the kept ones."""

    def take(records):
        with service.sifting(project, records) as kept:
            ingest.store(project, kept)
        return [each.id for each in kept]

    return take
