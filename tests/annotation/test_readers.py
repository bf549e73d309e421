from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation import ingest, leases, queue, readers, saving
from annotation.records import Record
from tests import abroad, story

API = "/api/projects/flood/"


@pytest.fixture
def mixed(project):
    """Mostly English, all of it queued, with two posts in Nepali and two too short to tell."""
    ingest.store(
        project, [Record(f"en{n}", f"ward {n}", language="en", split="train") for n in range(100)]
    )
    ingest.store(project, [Record(f"short{n}", f"ok {n}", split="train") for n in range(2)])
    queue.refill(project, [queue.Pick(each.pk, "Hard.") for each in project.wordings.all()])
    ingest.store(project, abroad.records("ne", 2))
    return project


def held(member, count):
    return [card.post.external_id for card in leases.take(member, count).cards]


def test_someone_who_reads_a_rare_language_gets_it_first_then_the_unknown_and_no_other(
    mixed, first
):
    readers.declare(first, ["Nepali"])
    ids = held(first, 10)
    assert (sorted(ids[:2]), sorted(ids[2:])) == (["ne0", "ne1"], ["short0", "short1"])
    for post in mixed.posts.filter(external_id__in=ids):
        saving.label_all(first, [post.wording_id], [mixed.classes.first()])
    assert leases.take(first).state == "done"


def test_someone_who_reads_the_commonest_language_gets_the_unknown_in_their_turn(mixed, first):
    mixed.queue.filter(post__external_id="short1").update(rank=-1)
    readers.declare(first, ["en"])
    assert held(first, 1) == ["short1"]
    assert len(held(first, 200)) == 102


def test_the_last_readable_post_is_held_and_not_done_while_another_has_it(project, first, second):
    ingest.store(project, story.records(3, labelled=False) + abroad.records("es", 1))
    for member in (first, second):
        readers.declare(member, ["es"])
    assert "es0" in held(first, 9)
    assert leases.take(second).state == "held"


def test_saying_what_one_reads_gives_back_the_posts_that_one_does_not(mixed, first):
    assert held(first, 1)[0].startswith("en")
    readers.declare(first, ["ne"])
    assert held(first, 1)[0].startswith("ne")


def test_held_out_posts_that_nobody_at_work_reads_do_not_keep_the_others_waiting(project, first):
    ingest.store(project, story.records(40) + abroad.records("es", 200, split="test"))
    ingest.store(project, abroad.records("ne", 9) + abroad.records("ne", 1, split="test", first=9))
    readers.declare(first, ["ne"])
    picks = [
        queue.Pick(each.pk, "Hard.") for each in queue.unlabelled(project).filter(split="train")
    ]
    queue.refill(project, picks)
    held(first, 1)
    queue.refill(project, picks)
    held_out = project.queue.filter(wording__split="test")
    assert [each.post.external_id for each in held_out] == ["ne9"]


def test_languages_add_no_query_to_save_and_next(mixed, manager, first, second, api):
    def queries_of(member):
        client = api(member)
        shown = client.post(f"{API}next/", {"count": 3}).json()["posts"][0]
        assert shown["language"] == "en"
        answer = {"post": shown["id"], "labels": ["needs"], "key": uuid4(), "next": 3}
        with CaptureQueriesContext(connection) as queries:
            assert client.post(f"{API}annotations/", answer).status_code == 201
        return len(queries)

    mixed.queue.filter(wording__language="").delete()
    readers.declare(second, ["en", "es"])
    queries_of(manager)  # a process's first save also compiles its statements
    assert queries_of(second) <= queries_of(first)


def test_a_member_or_their_manager_says_what_they_read_by_name_or_code(mixed, first, manager, api):
    own = api(first).put(f"{API}languages/", {"read": ["Tagalog", "EN-us", "tl"]}).json()
    assert own["read"] == ["en", "fil"]
    assert [(each["code"], each["texts"]) for each in own["languages"]] == [
        ("en", 100),
        ("ne", 2),
        ("und", 2),
    ]
    refused = api(first).put(f"{API}languages/", {"read": ["Elvish tongue"]})
    assert "There is no language “Elvish tongue”" in refused.json()["detail"]
    url = f"{API}members/{first.pk}/"
    assert api(manager).patch(url, {"role": "reviewer"}).json()["languages"] == ["en", "fil"]
    assert api(manager).patch(url, {"languages": []}).json()["languages"] == []
