"""Hints in files. test_round_trips.py takes them out and in again through every format."""

import pytest

from annotation import hints, saving, undoing
from jobs.problem import Problem

SHEET = "id,text,label,source\n1,Bridge down,damage,Media\n2,Need water,needs,eyewitness\n"


def test_a_named_column_becomes_the_question_and_its_answers(project, bring, exported):
    rows = f"{SHEET}3,Roof gone,damage,N/A\n4,Road shut,,MEDIA\n"
    source = bring(rows, "posts.csv", columns={"hint": "source"})
    assert (project.hint_question, project.hint_answers) == ("Source", ["eyewitness", "Media"])
    assert [post.get("hint") for post in exported()] == ["Media", "eyewitness", None, "Media"]
    assert hints.NOW_ASKED in [note["message"] for note in source.report["notes"]]


def test_without_being_named_it_stays_metadata_and_no_export_has_hints(project, bring, written):
    bring(SHEET, "posts.csv")
    assert not project.hint_question
    assert b"hint" not in written("csv") + written("jsonl")


def test_a_file_s_hints_take_the_project_s_spelling_and_add_to_its_answers(project, bring):
    hints.ask(project, "Who is speaking?", ["Eyewitness", "Government"])
    bring(SHEET, "posts.csv", columns={"hint": "source"})
    assert project.hint_question == "Who is speaking?"
    assert project.hint_answers == ["Eyewitness", "Government", "Media"]
    assert hints.counts(project) == {"Eyewitness": 1, "Media": 1}


def test_a_hint_that_came_alone_joins_the_label_that_a_person_gives_later(project, first, bring):
    source = bring([{"id": "1", "text": "Bridge down", "hint": "Media"}])
    assert not project.labels.exists()
    saving.save(first, project.posts.get(), [project.classes.get(name="damage")])
    assert (project.labels.get().hint, project.labels.get().disputed) == ("Media", False)
    undoing.take_out(source)
    assert project.labels.get().hint == ""


@pytest.mark.parametrize("step", [1, -1])
def test_one_file_may_give_the_labels_and_another_the_hints(bring, exported, step):
    post = {"id": "1", "text": "Bridge down"}
    for said in [{"label": "damage"}, {"hint": "Media"}][::step]:
        bring([post | said])
    assert exported() == [post | {"label": "damage", "hint": "Media"}]


def test_the_project_s_own_export_adds_a_vote_only_where_a_hint_was_changed(
    project, first, bring, exported
):
    bring([{"id": "1", "text": "Bridge down"}])
    hints.ask(project, "Who is speaking?", ["Eyewitness", "Media"])
    saving.save(first, project.posts.get(), [project.classes.get(name="damage")], hint="Media")
    [post] = exported()
    assert bring([post]).report["annotations"] == 0
    bring([post | {"hint": "Eyewitness"}])
    assert project.labels.get().hint == "Eyewitness"


@pytest.mark.parametrize(
    ("given", "cause"), [(list("abcdefghijklm"), "over 12 answers"), (["x" * 61], "too long")]
)
def test_a_column_of_free_text_is_refused_or_kept_as_metadata(project, bring, given, cause):
    rows = [{"text": f"Post {each}", "hint": each} for each in given]
    with pytest.raises(Problem, match=f"{cause}.*--column hint="):
        bring(rows)
    assert not project.posts.exists()
    bring(rows, columns={"hint": ""})
    assert project.posts.first().metadata == {"original_hint": given[0]}
