import pytest
from django.utils import timezone

from monitoring.models.sources import Source
from monitoring.sources import turns
from tests.monitoring.stand_in import serving


@pytest.fixture
def turn(work):
    """`turn(source)` lets its time come, and has a worker read it for as long as it is due."""

    def take(source):
        Source.objects.filter(pk=source.pk).exclude(due_at=None).update(due_at=timezone.now())
        turns.request_due()
        work("poll")
        source.refresh_from_db()
        return source

    return take


@pytest.fixture
def texts(project):
    """`texts()` lists the project's posts in order of arrival."""
    return lambda: list(project.posts.order_by("pk").values_list("text", flat=True))


@pytest.fixture
def server(settings):
    """A stand-in that the operator allows."""
    with serving(lambda asked: (404, {}, b"")) as stand_in:
        settings.OUTBOUND_HOSTS = [stand_in.host]
        yield stand_in
