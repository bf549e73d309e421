import pytest

from jobs.runner import silent
from monitoring.search import index
from tests import story
from tests.monitoring import meanings


@pytest.fixture
def stored(project, monkeypatch):
    """`stored(*texts)` adds posts with their vectors, after thirty that say nothing."""
    meanings.install(monkeypatch)

    def add(*texts):
        posts = story.add(project, *texts)
        if len(posts) == project.tally.posts:
            story.add(project, *(f"nothing{n} much{n} here{n}" for n in range(30)))
        index.complete(project, silent)
        return posts

    return add


@pytest.fixture
def search(manager, api):
    def answer(who=manager, **query):
        return api(who).get("/api/projects/flood/search/", query).json()

    return answer


@pytest.fixture
def found(search):
    def ids(top, **query):
        return [post["id"] for post in search(top=top, **query)["posts"]]

    return ids
