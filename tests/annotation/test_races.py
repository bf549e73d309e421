"""People at work at the same moment, in threads with a database connection each."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier
from uuid import uuid4

import pytest
from django.db import connection

from annotation import ingest, projects, queue
from annotation.models import Annotation, Project, Role
from tests import story
from tests.conftest import join

pytestmark = pytest.mark.django_db(transaction=True)
API = "/api/projects/flood/"


def at_once(*works):
    barrier = Barrier(len(works))

    def do(work):
        barrier.wait()
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(works)) as threads:
        return list(threads.map(do, works))


@pytest.fixture
def team(project, api):
    return [api(join(project, f"person{number}", Role.ANNOTATOR)) for number in range(8)]


def annotate(client, most):
    """The ids of the posts that this person saved."""
    saved, hand = [], client.post(f"{API}next/", {"count": 2}).json()
    while hand["posts"] and len(saved) < most:
        saved.append(hand["posts"][0]["id"])
        response = client.post(
            f"{API}annotations/", {"post": saved[-1], "labels": ["needs"], "next": 2}
        )
        assert response.status_code == 201
        hand = response.json()["next"]
    return saved


def test_people_who_ask_at_once_get_different_posts(project, team):
    ingest.store(project, story.records(24, labelled=False))
    hands = at_once(*(partial(client.post, f"{API}next/", {"count": 3}) for client in team))
    assert len({post["id"] for hand in hands for post in hand.json()["posts"]}) == 24


@pytest.mark.parametrize("same_key", [True, False])
def test_one_answer_sent_from_many_tabs_at_once_is_one_annotation(project, first, api, same_key):
    story.add(project, "bridge is down")
    keys = [uuid4()] * 4 if same_key else [uuid4() for _ in range(4)]
    answers = [{"post": "t0", "labels": ["damage"], "key": key} for key in keys]
    replies = at_once(*(partial(api(first).post, f"{API}annotations/", each) for each in answers))
    assert {reply.status_code for reply in replies} == {201}
    assert Annotation.objects.count() == 1


def test_each_post_gets_exactly_the_opinions_that_are_wanted(project, team):
    projects.change(project, overlap_share=1)
    ingest.store(project, story.records(20, labelled=False))
    saved = at_once(*(partial(annotate, client, 20) for client in team))
    assert sorted(id for ids in saved for id in ids) == sorted(2 * [f"p{n}" for n in range(20)])
    assert Project.objects.get().tally.labels == 20


def test_eight_people_save_during_an_import_and_refills(project, team):
    ingest.store(project, story.records(100, labelled=False))

    def import_more():
        for batch in range(1, 5):
            ingest.store(Project.objects.get(), story.records(500, False, first=500 * batch))

    def refill():
        own = Project.objects.get()
        for _ in range(10):
            open_ids = queue.unlabelled(own).values_list("pk", flat=True)[:30]
            queue.refill(own, [queue.Pick(pk, "Hard.") for pk in open_ids])

    *saved, _, _ = at_once(*(partial(annotate, client, 8) for client in team), import_more, refill)

    acknowledged = sorted(id for ids in saved for id in ids)
    labelled = project.posts.filter(wording__label__isnull=False)
    assert sorted(labelled.values_list("external_id", flat=True)) == acknowledged
    tally = Project.objects.get().tally
    assert (tally.labels, tally.posts) == (64, 2100)
