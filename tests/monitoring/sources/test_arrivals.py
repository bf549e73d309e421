"""New posts are read and queued without waiting for the `bulk` queue."""

import pytest

from annotation import ingest
from jobs.models import Job
from learning.selection import planner, working_set
from monitoring.sources import arrivals, batches
from tests import story
from tests.frontend import keyword_model


@pytest.fixture
def live(learnable, monkeypatch):
    version = keyword_model.labelled_and_trained(learnable, monkeypatch)
    Job.objects.all().delete()
    return version


def waiting():
    return set(Job.objects.filter(state="queued").values_list("kind", flat=True))


def test_a_new_post_is_predicted_while_the_rest_wait_to_be_rescored(
    project, live, work, monkeypatch
):
    monkeypatch.setattr(arrivals, "NEWEST", 4)
    project.predictions.update(basis=0)
    batches.receive(project, [{"id": "new", "text": "The bridge collapsed"}], [])
    work("arrivals")
    prediction = project.posts.get(external_id="new").wording.prediction
    assert prediction.classes == (project.classes.get(name="damage").pk,)
    assert project.predictions.filter(basis=0).count() == 45
    assert waiting() >= {"refit", "score", "rebrief"}


def test_a_stream_that_is_kept_up_with_sets_off_no_search_of_the_project(project, live, work):
    batches.receive(project, [{"text": "Need water"}], [])
    work("arrivals")
    assert project.wordings.latest("pk").vector
    assert ("score" in waiting(), waiting() >= {"refit", "index"}) == (False, True)


def test_a_new_post_competes_for_the_queue_however_large_the_pool(learnable, work, monkeypatch):
    monkeypatch.setattr(planner, "SLICE", 2)
    monkeypatch.setattr(working_set, "SAMPLE", 2)
    monkeypatch.setattr(planner, "SHORTLIST", 60)
    ingest.store(learnable, story.records(12) + story.records(200, labelled=False, first=12))
    batches.receive(learnable, [{"id": "new", "text": "The dam broke", "split": "train"}], [])
    work("arrivals", "refit")
    assert learnable.queue.filter(post__external_id="new").exists()
