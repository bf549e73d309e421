"""From stored posts, labels, predictions and marks to what a reader gets."""

import numpy as np
import pytest

from annotation import classes, ingest, projects, saving
from jobs.problem import Problem
from jobs.runner import silent
from learning import vectors
from summarization import briefings, marks, pool, recipes, window
from summarization.reading import Reading
from summarization.summarizers import parser
from summarization.summarizers.methods import METHODS
from tests import story
from tests.frontend import keyword_model

BRIDGE = "The old bridge collapsed at Orlo overnight"
SCHOOL = "Roof torn off the school in Vesna"
WATER = "Families need clean water near Karu market"


def texts(reading):
    return [entry.post.text for entry in reading.entries]


@pytest.fixture
def model(project, monkeypatch):
    """`model(kind)` makes the keyword model live, with an encoder that finds nothing alike."""

    def train(kind="fac-bert"):
        monkeypatch.setattr(vectors, "embedder", lambda _: lambda texts: np.eye(len(texts)))
        keyword_model.install(monkeypatch)
        if not project.labels.exists():
            ingest.store(project, story.records(30))
        return keyword_model.train(project, kind)

    return train


LATER = {"since": "2026-03-10"}  # after the posts that the model learns from
DAY_TEN = 9 * 24


def test_labels_alone_make_a_briefing_in_time_order_without_irrelevant_posts(post, brief):
    post(WATER, "needs", hour=2)
    post(BRIDGE, hour=1, marked="bridge collapsed")
    post("Buy cheap shoes here today", "irrelevant")
    post("Nobody has labelled this post", None)
    reading = brief()
    assert texts(reading) == [BRIDGE, WATER]
    assert reading.notes == ["No model has been trained yet, so unlabelled posts (1) are left out."]
    first = reading.as_json()["posts"][0]
    assert (first["label"], first["rationales"], first["confirmed"]) == ("damage", [(8, 24)], True)
    assert texts(brief(labels=["needs"])) == [WATER]
    assert texts(brief(labels=["irrelevant"])) == ["Buy cheap shoes here today"]


@pytest.mark.parametrize("view", ["overall", "classes", "timeline"])
def test_with_no_label_and_no_model_every_post_may_appear(post, brief, view):
    post(BRIDGE, None)
    reading = brief(view=view)
    assert texts(reading) == [BRIDGE]
    assert "chatter is not filtered out" in reading.notes[0]


@pytest.mark.parametrize(("kind", "spans"), [("fac-bert", [(8, 24)]), ("quick", None)])
def test_missing_predictions_are_made_first(post, brief, model, kind, spans):
    model(kind)
    post(BRIDGE, None, hour=DAY_TEN)
    post("Happy birthday to my great friend", None, hour=DAY_TEN)
    [line] = brief(**LATER).as_json()["posts"]
    assert (line["text"], line["label"], line["confirmed"]) == (BRIDGE, "damage", False)
    assert line.get("rationales") == spans


def test_a_persons_label_outranks_the_prediction(project, post, brief, model, first):
    model()
    bridge = post(BRIDGE, None, hour=DAY_TEN)
    assert texts(brief(labels=["damage"], **LATER)) == [BRIDGE]
    saving.save(first, bridge, classes.named(project, ["needs"]))
    assert texts(brief(labels=["damage"], **LATER)) == []
    [line] = brief(labels=["needs"], **LATER).as_json()["posts"]
    assert line["confirmed"]
    assert "rationales" not in line  # the model's was for another class


def test_a_job_does_not_wait_for_a_backlog_and_says_so(project, post, model, monkeypatch):
    model()
    post(BRIDGE, None, hour=DAY_TEN)
    monkeypatch.setattr(window, "MOST_READ_IN_A_JOB", 0)
    edition = briefings.write(briefings.unsaved(project, recipes.make(project)), silent)
    assert edition.notes == ["FAC-BERT v1 has yet to read 1 of these posts. Refresh it later."]
    assert not briefings.is_current(edition)


def test_an_encoder_that_cannot_be_fetched_costs_only_the_rewordings(brief, model, monkeypatch):
    def refuse(texts):
        raise Problem("No network.")

    model()
    monkeypatch.setattr(vectors, "embedder", lambda project: refuse)
    reading = brief()
    assert reading.entries
    assert reading.notes == ["Rewordings were found by their words alone. No network."]


def test_reposts_are_one_line_that_leads_to_the_first(post, brief):
    post(f"RT @ana: {BRIDGE}", hour=5)
    post(f"RT @ana: {BRIDGE} https://t.co/x", None, hour=None)
    original = post(BRIDGE, None, hour=1, author="ana")
    [entry] = brief().entries
    assert (entry.post, entry.line.reposts, entry.source) == (original, 2, "ana")
    assert brief(since="2026-03-01T02:00").entries[0].line.reposts == 0


def test_dates_are_in_the_projects_zone_and_a_bare_until_takes_in_its_day(project, post, brief):
    projects.change(project, time_zone="Asia/Manila")
    post(BRIDGE, hour=15.9)  # 23:54 on 1 March there
    post(SCHOOL, hour=16)
    assert texts(brief(until="2026-03-01")) == [BRIDGE]
    reading = brief(since="2026-03-02", until="2026-03-02")
    assert (texts(reading), reading.window) == ([SCHOOL], "2 Mar 2026 (Asia/Manila)")
    assert texts(brief(until="2026-03-01T16:00Z")) == [BRIDGE]


def test_the_last_hours_count_back_from_the_newest_post(post, brief):
    post(BRIDGE, hour=0)
    post(SCHOOL, hour=10)
    assert texts(brief(hours=3)) == [SCHOOL]
    assert texts(brief(hours=3, until="2026-03-01T01:00")) == [BRIDGE]


def test_posts_with_no_time_are_briefed_unless_there_is_a_window(post, brief):
    post(BRIDGE, hour=None)
    assert texts(brief()) == [BRIDGE]
    for reading in (brief(since="2026-03-01"), brief(view="timeline"), brief(hours=1)):
        assert not reading.entries
        assert reading.notes[0] == "No post has a time."


def test_an_empty_window_and_too_short_a_limit_are_explained(post, brief):
    assert brief().notes == ["There are no posts yet. Import some."]
    post(BRIDGE, hour=3)
    assert brief(since="2026-04-01").notes == [
        "No post is in this window. Posts run from 2026-03-01 03:00 to 2026-03-01 03:00 (UTC)."
    ]
    assert brief(words=3).notes == ["No post fits: the shortest has 7 words, and the limit is 3."]
    assert brief(labels=["needs"]).notes == ["No post in this window is in the classes asked for."]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"since": "yesterday"}, "is not a time"),
        ({"since": "2026-03-02", "until": "2026-03-01"}, "Swap them"),
        ({"since": "2026-03-02", "hours": 2}, "not both"),
        ({"since": "0001-01-01T00:00+08:00"}, "is not a time"),
        ({"since": "0002-01-01T00:00+08:00"}, "between the years"),
        ({"labels": ["fire"]}, "Its classes are: damage, needs, irrelevant"),
        ({"weights": {"damage": float("nan")}}, "a number from 0 to 100"),
        ({"weights": {"damage": 0, "needs": 0}}, "weighs 0"),
    ],
)
def test_a_bad_recipe_is_refused_with_its_cause(project, asked, cause):
    with pytest.raises(Problem, match=cause):
        recipes.make(project, **asked)


@pytest.mark.parametrize("method", METHODS)
def test_class_weights_and_minimums_set_the_mix(project, brief, method, monkeypatch):
    monkeypatch.setattr(parser, "available", lambda: False)
    ingest.store(project, story.records(90))

    def needs(**asked):
        [chapter] = brief(words=60, method=method, **asked).chapters
        return {each.name: count for each, count in chapter.mix}.get("needs", 0)

    assert needs(weights={"needs": 0}) == 0
    assert needs(weights={"damage": 50}) < 3 < needs(weights={"needs": 50})
    assert needs(weights={"damage": 50}, minimum=3) == 3
    with pytest.raises(Problem, match="60 words can’t hold 5 of the posts of every class"):
        needs(minimum=5)


def test_a_class_with_too_few_posts_gives_what_it_has(post, brief):
    post(BRIDGE), post(SCHOOL), post(WATER, "needs")
    reading = brief(minimum=2)
    assert len(reading.entries) == 3
    assert reading.notes == ["Needs has 1 to give, short of the minimum of 2."]


def test_a_post_of_two_classes_is_told_once(project, post, brief):
    project.multi_label = True
    project.save()
    post(BRIDGE, "damage needs"), post(WATER, "needs")
    reading = brief(view="classes")
    assert [[e.post.text for e in each.entries] for each in reading.chapters] == [[BRIDGE], [WATER]]
    assert reading.as_json()["posts"][0]["labels"] == ["damage", "needs"]


def test_a_saved_recipe_follows_a_merged_class(project, post, brief, model):
    model()
    post(WATER, None, hour=DAY_TEN)
    saved = brief("Needs", labels=["needs"], **LATER).edition
    classes.merge(*classes.named(project, ["needs", "damage"]))
    for edition in (saved, briefings.write(saved.briefing, silent)):
        assert [each["label"] for each in Reading(edition).as_json()["posts"]] == ["damage"]


def test_a_window_that_is_too_large_is_cut_to_its_newest_posts(post, brief, monkeypatch):
    monkeypatch.setattr(pool, "MOST_POSTS", 1)
    post(SCHOOL, hour=2), post(BRIDGE, hour=1)
    reading = brief()
    assert (texts(reading), reading.notes) == (
        [SCHOOL],
        ["Only the newest 1 posts were considered."],
    )


@pytest.mark.parametrize("mark", [{"truth": "false"}, {"placement": "removed"}])
@pytest.mark.parametrize("view", ["overall", "timeline"])
def test_a_barred_post_stays_out_with_its_rewordings(post, brief, reviewer, mark, view):
    dam = post("The dam above Orlo has burst, run to high ground", "needs", hour=0)
    post("Run to high ground!! Dam above Orlo burst", hour=30)
    denial = post("The dam above Orlo has not burst, no need to run to high ground", hour=31)
    before = brief("Kept", view=view, labels=["needs"]).edition
    marks.mark(reviewer, dam, **mark)
    assert texts(brief(view=view, since="2026-03-02")) == [denial.text]
    assert not Reading(before).entries


def test_a_pinned_post_is_in_whatever_it_is_worth(project, post, brief, reviewer):
    ingest.store(project, story.records(30))
    pinned = post("It is all over for us...", hour=3)
    assert pinned.text not in texts(brief(words=30))
    marks.mark(reviewer, pinned, placement="pinned")
    reading = brief(words=30)
    assert pinned.text in texts(reading)
    assert reading.as_json()["words"] <= 30
    assert brief(words=5).notes[0] == "Only 0 of 1 pinned posts fit. Allow more words."


def test_truth_is_apart_from_the_class_and_a_correction_is_a_label(
    project, post, brief, model, reviewer
):
    model()
    bridge = post(BRIDGE, None, hour=DAY_TEN)
    edition = brief(**LATER).edition

    def said():
        [line] = Reading(edition).as_json()["posts"]
        return line["label"], line["confirmed"], line["truth"]

    assert said() == ("damage", False, "unverified")
    marks.mark(reviewer, bridge, truth="verified")
    assert said() == ("damage", False, "verified")
    marks.mark(reviewer, bridge, classes=classes.named(project, ["needs"]))
    assert said() == ("needs", True, "verified")
    assert bridge.annotations.get().by == "reviewer"


def test_the_latest_toll_leads_with_the_earlier_ones_as_its_history(post, brief, reviewer):
    post("Death toll from the flood stands at 4", hour=1)
    post("At least 12 dead after the river rose", hour=2)
    rumour = post("Heard the death toll is 500, they are hiding it", hour=5)
    latest = post("Flood death toll rises to 27, officials confirm", hour=3)
    post("Terrible news, at least 12 dead they say on the radio", hour=4)
    marks.mark(reviewer, rumour, truth="rumour")
    line, doubted = brief().as_json()["posts"]
    assert (line["id"], doubted["truth"]) == (latest.external_id, "rumour")
    assert [(each["value"], each["post"]) for each in line["history"]] == [(4, "b0"), (12, "b1")]


def test_only_what_is_new_since_the_last_saved_briefing(post, brief):
    post(BRIDGE, hour=1), post("Death toll from the flood stands at 4", hour=1)
    assert "everything counts as new" in brief(only_new=True).notes[0]
    brief("Morning")
    assert brief(only_new=True).notes == ["Nothing new has come in since the last briefing."]

    post(f"RT @ana: {BRIDGE}", hour=2), post("Overnight the old Orlo bridge collapsed", hour=2)
    post(SCHOOL, hour=0), post("Flood death toll rises to 9", hour=3)
    reading = brief(only_new=True)
    assert texts(reading) == [SCHOOL, "Flood death toll rises to 9"]
    assert [each.value for each in reading.entries[1].history] == [4]
    assert [entry.line.new for entry in brief().entries] == [True, False, True]


def test_what_the_last_briefing_did_not_cover_is_new(post, brief):
    post(BRIDGE, hour=1), post(SCHOOL, hour=30), post(WATER, "needs", hour=1)
    brief("Day one", until="2026-03-01", labels=["damage"])
    assert texts(brief(only_new=True)) == [WATER, SCHOOL]


def test_without_the_parser_the_briefing_says_how_to_get_it(post, brief, monkeypatch):
    monkeypatch.setattr(parser, "available", lambda: False)
    post(BRIDGE)
    assert "python -m spacy download en_core_web_sm" in brief(view="sub-events").notes[0]
    assert texts(brief(method="scc")) == [BRIDGE]


@pytest.mark.skipif(not parser.available(), reason="spaCy's en_core_web_sm is not installed.")
def test_sub_events_have_a_trend_and_each_text_is_parsed_once(post, brief, monkeypatch):
    for hour, town in [(0, "Orlo"), (1, "Karu"), (24, "Vesna")]:
        post(f"The bridge has collapsed in {town}", hour=hour)
    [section] = brief(view="sub-events").as_json()["sections"]
    [found] = section["sub_events"]
    assert (found["name"], found["posts"]) == ("bridge collapsed", 3)
    assert found["trend"] == [1, 1, *[0] * 21, 1]

    monkeypatch.delattr(parser, "pairs")
    runs = brief(method="scc").entries[0].runs
    assert [run.text for run in runs if run.sub_event] == ["bridge", "collapsed"]


def test_a_post_whose_file_gave_no_language_has_the_detected_one(project, post, brief):
    post("El puente se derrumbó anoche y hay muchas familias atrapadas sin agua")
    [candidate] = pool.load(project, project.posts.all(), {})
    assert (candidate.language, parser.reads(candidate.language)) == ("es", False)
    assert brief().entries[0].as_json()["language"] == "es"


def test_of_two_posts_the_more_urgent_gets_the_room(project, post, brief, first):
    damage = classes.named(project, ["damage"])
    for text, priority in ((BRIDGE, "low"), (SCHOOL, "critical")):
        saving.save(first, post(text, None), damage, priority=priority)
    assert texts(brief(words=8)) == [SCHOOL]
    saving.save(first, project.posts.get(text=BRIDGE), damage, priority="critical")
    saving.save(first, project.posts.get(text=SCHOOL), damage, priority="low")
    assert texts(brief(words=8)) == [BRIDGE]
