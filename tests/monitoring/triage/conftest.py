import pytest

from tests.monitoring.triage.desk import prepare


@pytest.fixture
def urgent(project):
    return prepare(project)
