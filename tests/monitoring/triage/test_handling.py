from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from annotation import classes, projects, queue, saving
from annotation.models import Role
from jobs.problem import Problem
from monitoring.triage import handling
from tests import story
from tests.conftest import join
from tests.monitoring.triage.desk import arrive, shown

API, PAGE = "/api/projects/flood/triage/", "/projects/flood/triage/"
SEEN = {"labels": ["needs"], "priority": "high"}


@pytest.fixture
def post(urgent):
    return arrive(urgent, "Need water", 0.8)


@pytest.fixture
def act(api, post):
    def send(member, action, **fields):
        return api(member).post(API, {"post": post.external_id, "action": action, **fields})

    return send


def labels(project):
    names = classes.names(project)
    return [([names[pk] for pk in each.classes], each.priority) for each in project.labels.all()]


@pytest.mark.parametrize(
    ("action", "fields", "taught"),
    [
        ("take", SEEN, []),
        ("resolve", SEEN, [(["needs"], "high")]),
        ("resolve", {"labels": [], "priority": "high"}, []),
        ("dismiss", SEEN | {"reason": "not_urgent"}, [(["needs"], "low")]),
        ("dismiss", SEEN | {"reason": "irrelevant"}, [(["irrelevant"], "irrelevant")]),
        ("dismiss", SEEN | {"reason": "duplicate"}, []),
        ("dismiss", SEEN | {"reason": "handled"}, []),
    ],
)
def test_an_action_teaches_only_what_it_means_and_undo_takes_it_back(
    urgent, first, act, action, fields, taught
):
    for _ in range(2):
        assert act(first, action, **fields).json()["handling"]["taught"] == bool(taught)
    assert (labels(urgent), shown(first)) == (taught, [])
    assert [each.origin for each in urgent.annotations.all()] == ["triage"] * len(taught)
    act(first, "undo")
    assert (labels(urgent), shown(first), urgent.queue.count()) == ([], ["Need water"], 0)


def test_without_priorities_what_can_wait_keeps_its_class(urgent, first, act):
    projects.change(urgent, priorities=False)
    act(first, "dismiss", reason="not_urgent", **SEEN)
    assert labels(urgent) == []


def test_a_held_out_post_is_handled_but_gets_no_label(urgent, first):
    post = arrive(urgent, "Need water", 0.8, split="test")
    handling.close(first, post, "", classes.named(urgent, ["needs"]), "high")
    assert (shown(first, state="resolved"), urgent.annotations.count()) == (["Need water"], 0)


@pytest.mark.parametrize(("typed", "settled"), [("critical", "critical"), ("", "low")])
def test_a_considered_label_stands(urgent, first, second, post, act, typed, settled):
    saving.save(first, post, classes.named(urgent, ["damage"]), priority=typed)
    act(first, "dismiss", reason="irrelevant")
    act(first, "undo")
    assert labels(urgent) == [(["damage"], typed)]
    act(second, "dismiss", reason="not_urgent", **SEEN)
    assert labels(urgent) == [(["damage"], settled)]


def test_undo_leaves_what_the_person_has_typed_since(urgent, first, post, act):
    act(first, "resolve", **SEEN)
    saving.save(first, post, classes.named(urgent, ["damage"]), priority="medium")
    act(first, "undo")
    assert labels(urgent) == [(["damage"], "medium")]


def test_a_lesson_does_not_stand_in_for_an_opinion_that_was_asked_for(urgent, manager, post, act):
    queue.send(manager, [post.wording_id])
    act(manager, "resolve", **SEEN)
    assert urgent.queue.count() == 1


def test_a_taken_item_is_its_holder_s_until_a_reviewer_frees_it(first, second, manager, act):
    act(first, "take")
    for action in ("take", "resolve", "undo"):
        assert "taken by first" in act(second, action).json()["detail"]
    act(first, "resolve")
    assert act(first, "undo").json()["state"] == "taken"
    assert act(manager, "undo").json()["state"] == "open"


def test_bad_requests_change_nothing(urgent, first, outsider, act):
    assert "needs a reason" in act(first, "dismiss").json()["detail"]
    assert "has one class" in act(first, "resolve", labels=["needs", "damage"]).json()["detail"]
    assert act(join(urgent, "viewer", Role.VIEWER), "take").status_code == 403
    assert act(outsider, "take").status_code == 404
    assert not urgent.handlings.exists()


@pytest.mark.django_db(transaction=True)
def test_of_people_who_take_one_item_at_once_one_gets_it(urgent, post):
    people = [join(urgent, f"person {number}", Role.ANNOTATOR) for number in range(6)]
    start = Barrier(len(people))

    def take(member):
        start.wait()
        try:
            handling.take(member, post)
            return member.user
        except Problem:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(len(people)) as pool:
        assert list(filter(None, pool.map(take, people))) == [urgent.handlings.get().by]


@pytest.mark.parametrize("priorities", [True, False])
def test_the_page_shows_a_labelled_post_that_no_model_has_read(urgent, first, api, priorities):
    projects.change(urgent, priorities=priorities)
    [post] = story.add(urgent, "Need water")
    saving.save(first, post, classes.named(urgent, ["needs"]), priority="high")
    assert "Need water" in api(first).get(PAGE).text


def test_a_card_stays_text_keeps_corrections_and_says_who_was_first(urgent, first, second, api):
    post = arrive(urgent, "<script>help</script>", 0.8, author="<b>ana")

    def press(member, **fields):
        sent = {"post": post.external_id, **fields}
        return api(member).post(f"{PAGE}act/", sent, "multipart", headers={"HX-Request": "true"})

    page = api(first).get(PAGE).text
    assert "<script>help" not in page
    assert "<b>ana" not in page
    card = press(first, action="take", priority="critical").text
    assert 'value="critical" selected' in card
    assert 'value="needs" checked' not in card
    assert "already taken by first" in press(second, reason="duplicate").text
    assert "Dismissed by first</b>: duplicate" in press(first, reason="duplicate").text
