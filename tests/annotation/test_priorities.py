"""A post's priority: settled, suggested, kept through edits, and shown wherever its label is."""

import pytest

from annotation import in_passing, leases, projects, queue, reviewing, saving
from annotation.settling import Opinion, Verdict, verdict
from tests import story

A, B = (1,), (2,)
API, PAGES = "/api/projects/flood/", "/projects/flood/"


@pytest.fixture
def post(project):
    projects.change(project, priorities=True)
    return story.add(project, "Bridge collapsed in Beira")[0]


@pytest.fixture
def damage(project):
    return [project.classes.get(name="damage")]


@pytest.mark.parametrize(
    ("given", "settled"),
    [
        (["low", "critical", "medium"], "medium"),
        (["critical", "low"], "critical"),
        (["", "low", ""], "low"),
        ([""], ""),
    ],
)
def test_the_middle_priority_stands_or_the_higher_of_two(given, settled):
    assert verdict([Opinion(A, priority=each) for each in given]).priority == settled


@pytest.mark.parametrize(("ruled", "settled"), [("low", "low"), ("", "high")])
def test_a_ruling_s_priority_stands_if_it_gives_one(ruled, settled):
    opinions = [Opinion(A, priority="high"), Opinion(A, ruling=True, priority=ruled)]
    assert verdict(opinions).priority == settled


@pytest.mark.parametrize(("typed", "settled"), [("critical", "critical"), ("", "low")])
def test_what_was_said_in_passing_only_fills_what_a_considered_answer_left_open(typed, settled):
    passing = Opinion(B, priority="low", in_passing=True)
    opinions = [Opinion(A, priority=typed), passing, passing]
    assert verdict(opinions) == Verdict(A, None, False, settled)


def test_typing_what_one_said_in_passing_makes_it_considered(project, first, second, post, damage):
    for member in (first, second):
        in_passing.save(member, post, damage, "high")
    assert not reviewing.measure_agreement(project).people
    assert saving.save(first, post, damage, priority="high").origin == "typed"
    first.refresh_from_db()
    assert first.saves == 1


@pytest.mark.parametrize(("fields", "kept"), [({}, "high"), ({"priority": ""}, "")])
def test_an_edit_keeps_the_priority_unless_it_clears_it(project, first, post, api, fields, kept):
    answer = {"post": "t0", "labels": ["damage"], "priority": "high"}
    api(first).post(f"{API}annotations/", answer)
    api(first).post(f"{API}annotations/", {"post": "t0", "labels": ["needs"], **fields})
    shown = api(first).get(f"{API}posts/").json()["posts"][0]
    assert (shown["labels"], shown["priority"]) == (["needs"], kept)


@pytest.mark.parametrize(("given", "origin"), [("high", "accepted"), ("low", "typed")])
def test_a_changed_priority_is_no_accepted_suggestion(project, first, post, damage, given, origin):
    suggestion = queue.Suggestion((damage[0].pk,), priority="high")
    queue.refill(project, [queue.Pick(post.wording_id, "Hard.", False, suggestion)])
    assert leases.take(first).cards[0].suggestion.priority == "high"
    assert saving.save(first, post, damage, priority=given).origin == origin


def test_a_bulk_ruling_changes_only_what_it_names(project, manager, post, damage, api):
    story.add(project, "Nobody has labelled this")
    saving.save(manager, post, damage, [(0, 6)], priority="low")
    api(manager).post(f"{PAGES}posts/act/", {"all": "1", "priority": "high"}, format="multipart")
    assert list(project.labels.values_list("rationale", "priority")) == [((0,), "high")]
    saving.label_all(manager, [post.wording_id], [project.classes.get(name="needs")])
    assert project.labels.get().priority == "high"


def test_the_pages_show_a_priority_filter_by_it_and_correct_it(project, manager, post, api):
    client = api(manager)
    answer = {"post": "t0", "labels": "damage", "priority": "critical"}
    client.post(f"{PAGES}review/answer/", answer, format="multipart")
    assert 'value="critical" checked' in client.get(f"{PAGES}posts/one/?id=t0").text
    assert "Priority: </span>Critical" in client.get(f"{PAGES}posts/?priority=critical").text
    assert "No post matches" in client.get(f"{PAGES}posts/?priority=low").text
