import pytest
from django.test import Client

from tests.frontend import keyword_model


@pytest.fixture
def browse():
    """`browse(member)` or `browse(user)` is a signed-in client that sends forms."""

    def signed_in(who):
        client = Client()
        client.force_login(getattr(who, "user", who))
        return client

    return signed_in


@pytest.fixture
def live(project, monkeypatch):
    """The live version of a project with labels, held-out posts and predictions."""
    return keyword_model.labelled_and_trained(project, monkeypatch)
