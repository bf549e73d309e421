import pytest

from annotation import deleting, projects
from jobs.runner import silent
from learning import vectors
from learning.models import Vector
from monitoring.models.search import Shelf
from monitoring.search import finding, shelves
from monitoring.search.sketches import Sketches
from tests import story


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(shelves, "SIZE", 8)
    monkeypatch.setattr(shelves, "NEWEST", 3)


def shelved():
    return {pk for each in Shelf.objects.all() for pk in Sketches.unpack(bytes(each.packed)).ids}


def test_vectors_that_a_worker_stores_are_shelved_and_found(project, stored, found, work):
    stored("agua")
    posts = story.add(project, "cabras", *(f"later{n}" for n in range(9)))
    vectors.ensure(project, silent)
    work("shelve")
    assert posts[0].wording_id in shelved()
    assert found(1, query="livestock") == [posts[0].external_id]
    assert found(1, query="water") == ["t0"]


def test_a_deleted_post_leaves_the_shelves_at_once(project, stored, found):
    gone, kept = stored("agua", "thirsty now")
    assert found(1, like="t1") == ["t0"]
    deleting.delete_posts(project, [gone.pk])
    assert shelved() & {gone.wording_id, kept.wording_id} == {kept.wording_id}
    assert found(1, query="water") == ["t1"]


def test_the_job_drops_what_has_no_vector_any_more(project, stored):
    [post] = stored("agua")
    post.wording.delete()
    shelves.update(project, silent)
    assert post.wording_id not in shelved()


def test_lost_shelves_are_missed_by_a_search_and_rebuilt(project, stored, search, work):
    stored("agua")
    work("shelve")
    Shelf.objects.all().delete()
    assert search(query="water")["searched"] == 3
    work("shelve")
    assert search(query="water")["searched"] == 31


def test_another_encoders_vectors_are_never_mixed_in(project, stored, search, settings):
    stored("agua")
    settings.ENCODERS = ["other"]
    projects.change(project, encoder="other")
    assert search(query="water")["searched"] == 0
    stored()
    assert search(query="water")["searched"] == 31
    assert {each.encoder for each in [*Shelf.objects.all(), *Vector.objects.all()]} == {"other"}


def test_a_search_takes_no_more_queries_for_more_shelves(
    project, stored, django_assert_max_num_queries
):
    stored(*(f"agua {n}" for n in range(200)))
    finding.by_query(project, "water", None, 20)
    with django_assert_max_num_queries(7):
        finding.by_query(project, "water", None, 20)
