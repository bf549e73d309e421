"""A project's extra question: setting it, answering it, settling the answers, and renaming them."""

import uuid

import pytest

from annotation import hints, saving
from annotation.settling import Opinion, verdict
from learning import datasets
from tests import story

A, B = (1,), (2,)
API, PAGES = "/api/projects/flood/", "/projects/flood/"
QUESTION, ANSWERS = "Who is speaking?", ["Eyewitness", "Media", "Government"]


@pytest.fixture
def post(project):
    hints.ask(project, QUESTION, ANSWERS)
    return story.add(project, "Bridge collapsed in Beira")[0]


@pytest.fixture
def damage(project):
    return [project.classes.get(name="damage")]


@pytest.fixture
def answer(api, post):
    """`answer(member, hint=...)` saves an annotation of the post through the API."""
    return lambda member, **fields: api(member).post(
        f"{API}annotations/", {"post": "t0", "labels": ["damage"]} | fields
    )


@pytest.mark.parametrize(
    ("opinions", "settled"),
    [
        ([Opinion(A, hint="x"), Opinion(B, hint="x"), Opinion(A, hint="y")], "x"),
        ([Opinion(A, hint="x"), Opinion(A, hint="y"), Opinion(A), Opinion(A)], "y"),
        ([Opinion(A, hint="x", ruling=True), Opinion(A, hint="y"), Opinion(A, hint="y")], "x"),
        ([Opinion(A, hint="x"), Opinion(B, ruling=True)], "x"),
        ([Opinion(A)], ""),
    ],
)
def test_a_ruling_s_hint_stands_or_else_the_commonest_or_else_the_latest(opinions, settled):
    assert verdict(opinions).hint == settled


def test_a_hint_without_a_class_is_no_vote_on_anything_else():
    alone = Opinion((), (0,), ruling=True, priority="high", hint="x")
    assert verdict([Opinion(A), alone]) == verdict([Opinion(A, hint="x")])


@pytest.mark.parametrize(
    ("edit", "kept"), [({}, "Media"), ({"hint": ""}, ""), ({"hint": "GOVERNMENT"}, "Government")]
)
def test_an_edit_keeps_the_hint_unless_it_says_otherwise(first, api, answer, edit, kept):
    answer(first, hint="Media")
    assert answer(first, labels=["needs"], **edit).json()["annotation"]["hint"] == kept
    assert api(first).get(f"{API}posts/").json()["posts"][0]["hint"] == kept


def test_a_skip_has_no_hint(project, first, answer):
    assert answer(first, labels=[], hint="Media").json()["annotation"]["hint"] == ""
    assert not project.labels.exists()


def test_a_bulk_ruling_keeps_the_reviewer_s_own_hint(project, manager, post, damage):
    saving.save(manager, post, damage, hint="Media")
    saving.label_all(manager, [post.wording_id], [project.classes.get(name="needs")])
    assert project.labels.get().hint == "Media"


def test_an_unknown_hint_is_refused_but_a_replay_of_a_saved_one_is_not(project, first, answer):
    key = str(uuid.uuid4())
    answer(first, hint="Media", key=key)
    hints.ask(project, QUESTION, ["Eyewitness", "Government"])
    assert answer(first, hint="Media", key=key).status_code == 201
    assert "They are: Eyewitness, Government." in answer(first, hint="Media").json()["detail"]
    assert project.annotations.count() == 1


def test_an_answer_that_waited_offline_is_saved_after_the_asking_stops(project, first, answer):
    hints.ask(project, "", ANSWERS)
    assert not hints.offered(project)
    assert answer(first, hint="Media").json()["annotation"]["hint"] == "Media"


def test_only_a_manager_sets_the_question(manager, first, api):
    asked = {"question": " Who is  targeted? ", "answers": ["A person", "A group", "a_group"]}
    assert api(first).put(f"{API}hint/", asked).status_code == 403
    api(manager).put(f"{API}hint/", asked)
    assert api(first).get(f"{API}hint/").json() == {
        "question": "Who is targeted?",
        "answers": ["A person", "A group"],
        "counts": {},
    }


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"answers": ["One", "one"]}, "at least two"),
        ({"answers": list("abcdefghijklm")}, "12"),
        ({"answers": ["One", "x" * 61]}, "1 to 60 characters"),
        ({"answers": ["One", "N/A"]}, "means no answer"),
        ({"question": "?" * 201}, "Shorten it"),
        ({"renamed": {"Media": "Press"}}, "not among the answers"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(project, manager, post, api, fields, cause):
    asked = {"question": "Who?", "answers": ANSWERS} | fields
    assert cause in api(manager).put(f"{API}hint/", asked).json()["detail"]
    project.refresh_from_db()
    assert (project.hint_question, project.hint_answers) == (QUESTION, ANSWERS)


def test_two_answers_can_trade_names(project, first, second, answer):
    answer(first, hint="Media")
    answer(second, hint="Eyewitness")
    hints.ask(project, QUESTION, ANSWERS, {"Media": "Eyewitness", "Eyewitness": "Media"})
    assert [each.hint for each in project.annotations.order_by("pk")] == ["Eyewitness", "Media"]
    assert hints.counts(project) == {"Media": 1}


def test_merged_answers_vote_together(project, first, second, manager, answer):
    for member, hint in zip((first, second, manager), ANSWERS, strict=True):
        answer(member, hint=hint)
    hints.ask(project, QUESTION, ["Media", "Government"], {"Eyewitness": "Media"})
    assert hints.counts(project) == {"Media": 1}


def test_a_dropped_answer_stays_on_its_posts_and_is_learned_once_it_is_back(project, first, answer):
    def learned():
        return datasets.dataset(project, project.active_classes()).train[0].hint

    answer(first, hint="Media")
    hints.ask(project, QUESTION, ["Eyewitness", "Government"])
    assert (hints.counts(project), learned()) == ({"Media": 1}, "")
    hints.ask(project, QUESTION, ["Eyewitness", "MEDIA"])
    assert learned() == "MEDIA"


def test_the_page_renames_an_answer_and_keeps_a_refused_form(project, manager, api, answer):
    def submit(*typed):
        form = {"question": QUESTION, "was": [*ANSWERS, ""], "answer": typed}
        return api(manager).post(f"{PAGES}settings/hint/", form, format="multipart", follow=True)

    answer(manager, hint="Media")
    refused = submit("", "<b>Press", "", "").text
    assert "at least two" in refused
    assert 'value="&lt;b&gt;Press"' in refused
    assert "1 label<" in submit("Eyewitness", "Press", "", "Aid workers").text
    project.refresh_from_db()
    assert project.hint_answers == ["Eyewitness", "Press", "Aid workers"]
    assert hints.counts(project) == {"Press": 1}


def test_the_post_s_page_shows_the_hint_and_corrects_it(project, manager, post, api):
    form = {"post": "t0", "labels": "damage", "hint": "Media"}
    api(manager).post(f"{PAGES}review/answer/", form, format="multipart")
    page = api(manager).get(f"{PAGES}posts/one/?id=t0").text
    assert f'{QUESTION}</bdi> <bdi class="badge">Media' in page
    assert 'value="Media" checked' in page
    api(manager).post(f"{PAGES}review/answer/", form | {"hint": ""}, format="multipart")
    assert project.labels.get().hint == ""


def test_a_project_with_no_question_shows_none_and_takes_no_hint(project, first, api):
    story.add(project, "Bridge collapsed in Beira")
    assert "(optional)" not in api(first).get(f"{PAGES}annotate/").text
    assert 'name="hint"' not in api(first).get(f"{PAGES}posts/one/?id=t0").text
    saved = api(first).post(f"{API}annotations/", {"post": "t0", "labels": ["needs"], "hint": "x"})
    assert "asks no extra question" in saved.json()["detail"]
