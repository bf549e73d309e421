import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation import flags, imports, ingest, projects, saving, undoing
from annotation.models import Import, Project, Tally
from annotation.reading import reader
from jobs.models import Job
from jobs.problem import Problem
from tests import story

BRIDGE = {"id": "1", "text": "Bridge down in Orlo"}
DAMAGE = {"label": "damage", "rationales": [[0, 11]]}
# In SQLite's query plans: a step that goes through all of a large table, or all of a project's.
WHOLE_PROJECT = (
    r"SCAN (?!json_each)|annotation_(post|wording|annotation|label) [^']*\(project_id=\?\)"
)


def counted(project):
    """The running counts, which must be the true ones."""
    tally = Tally.objects.get(pk=project.pk)
    true = (project.posts.count(), project.wordings.count(), project.labels.count())
    assert (tally.posts, tally.wordings, tally.labels) == true
    return true


def rows(count, **more):
    return [each.as_json() for each in story.records(count, **more)]


def test_a_new_project_gets_its_classes_and_asks_for_a_refit(db, file):
    spellings = ["Injured or dead", " injured  OR dead", "injured_or_dead", "Needs"]
    imports.from_files(
        "Storm", [file("a.jsonl", [{"text": f"post {n}", "label": n} for n in spellings])]
    )
    project = projects.named("storm")
    assert [each.name for each in project.active_classes()] == ["Injured or dead", "Needs"]
    assert not project.multi_label
    assert Job.objects.filter(project_id=project.pk, kind="refit").exists()


def test_a_file_with_labels_makes_a_project_with_several_classes_a_post(db, file):
    imports.from_files("Storm", [file("a.jsonl", [BRIDGE | {"labels": ["damage"]}])])
    assert projects.named("storm").multi_label


def test_several_classes_are_refused_where_posts_have_one(bring):
    bring([BRIDGE | DAMAGE])
    with pytest.raises(Problem, match="line 1: This post has several classes"):
        bring([{"text": "No water", "labels": ["needs", "damage"]}])


@pytest.mark.parametrize(
    "bad",
    [
        [BRIDGE | {"label": "a", "rationales": [[0, 99]]}],
        [{"text": "a", "label": f"c{n}"} for n in range(101)],
    ],
)
def test_one_bad_file_among_several_leaves_nothing_not_even_a_project(db, file, bad):
    with pytest.raises(Problem, match=r"bad\.jsonl"):
        imports.from_files("Storm", [file("good.jsonl", rows(3)), file("bad.jsonl", bad)])
    assert not Project.objects.exists()


def test_the_same_file_twice_adds_nothing_and_fifty_reposts_share_a_wording(bring, project):
    reposts = [{"text": "Bridge down", "label": "damage"}] * 25
    reposts += [{"text": f"RT @u{n}: Bridge down http://t.co/{n}"} for n in range(25)]
    assert bring(reposts).report["added"] == 50
    again = bring(reposts).report
    assert (again["added"], again["already_there"], again["annotations"]) == (0, 50, 0)
    assert counted(project) == (50, 1, 1)


def test_a_known_id_gains_a_label_and_the_details_that_it_lacked(bring, exported):
    bring([BRIDGE | {"author": "ana", "ward": 1}])
    bring(
        [
            BRIDGE
            | DAMAGE
            | {"author": "bo", "language": "en", "split": "test", "ward": 2, "town": "Orlo"}
        ]
    )
    assert exported() == [
        BRIDGE
        | DAMAGE
        | {"author": "ana", "language": "en", "split": "test", "ward": 1, "town": "Orlo"}
    ]


def test_spans_never_go_on_another_text_and_the_report_says_so(bring, exported):
    bring([BRIDGE])
    report = bring(
        [{"id": "1", "text": "UPDATE: Bridge down", "label": "damage", "rationales": [[8, 19]]}]
    ).report
    assert exported() == [BRIDGE | {"label": "damage"}]
    assert report["notes"] == [{"message": ingest.OTHER_TEXT, "count": 1, "examples": ["id 1"]}]


def test_two_sheets_that_each_number_their_rows_do_not_label_each_other(bring, exported):
    needs = {"id": "1", "text": "We need water", "label": "needs"}
    bring([BRIDGE | DAMAGE])
    assert bring([needs]).report["notes"][0]["message"] == ingest.OTHER_POST
    assert bring([needs]).report["added"] == 0
    bridge, water = exported()
    assert (bridge, water | {"id": "1"}) == (BRIDGE | DAMAGE, needs)


@pytest.mark.parametrize("answer", [{"label": "#N/A"}, {"label": "-"}, {"labels": []}])
def test_a_placeholder_for_a_label_is_no_class_and_is_reported(bring, exported, answer):
    report = bring([BRIDGE | answer]).report
    assert (exported(), report["new_classes"], len(report["notes"])) == ([BRIDGE], [], 1)


def test_a_file_that_says_less_takes_nothing_away(bring, exported):
    bring([BRIDGE | DAMAGE])
    assert bring([BRIDGE | {"label": "damage"}]).report["annotations"] == 0
    assert exported() == [BRIDGE | DAMAGE]


@pytest.mark.parametrize("order", [["test", "train", ""], ["", "train", "test"]])
def test_a_text_that_any_file_holds_out_is_never_trained_on(bring, exported, project, order):
    for split in order:
        bring([{"text": f"RT @u{split}: Bridge down", "split": split}])
    assert project.wordings.get().split == "test"
    assert [post.get("split", "") for post in exported()] == order


def test_a_given_split_stands_over_a_drawn_one(bring, project):
    projects.change(project, held_out_share=0.5)
    bring(rows(30, split=""))
    assert project.wordings.exclude(split="train").exists()
    bring(rows(30, split="train"))
    assert not project.wordings.exclude(split="train").exists()


def test_a_projects_own_export_adds_no_votes_to_it(bring, exported, first, project):
    [post] = story.add(project, "Bridge down")
    saving.save(first, post, project.active_classes()[:1], [(0, 6)])
    assert bring(exported()).report["annotations"] == 0
    assert bring(exported(each_annotator=True)).report["annotations"] == 0


def test_times_without_a_zone_are_in_the_projects(bring, exported, project):
    projects.change(project, time_zone="Asia/Manila")
    bring([BRIDGE | {"created_at": "2026-03-14 18:30"}])
    assert exported()[0]["created_at"] == "2026-03-14T10:30:00Z"


def test_the_same_command_completes_an_interrupted_import(file, project, exported, monkeypatch):
    monkeypatch.setattr(reader, "BATCH_POSTS", 10)
    monkeypatch.setattr(reader, "KEPT_POSTS", 15)
    path = file("a.jsonl", rows(35))

    def interrupt(stage, share):
        if stage.startswith("Storing") and share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        imports.from_files(project, [path], progress=interrupt)
    assert counted(project) == (20, 20, 20)
    imports.from_files(project, [path])
    assert [post["id"] for post in exported()] == [row["id"] for row in rows(35)]
    assert counted(project) == (35, 35, 35)
    undoing.take_out(project.imports.get())
    assert counted(project) == (0, 0, 0)


def test_storing_asks_only_indexes_and_as_often_in_a_full_project_as_in_an_empty_one(project):
    def queries(first):
        with CaptureQueriesContext(connection) as captured:
            ingest.store(project, story.records(40, first=first))
        return [each["sql"] for each in captured]

    into_empty = queries(0)
    ingest.store(project, story.records(1000, first=100))
    into_full = queries(2000)
    assert len(into_full) == len(into_empty)
    if connection.vendor == "sqlite":
        for sql in (each for each in into_full if each.startswith("SELECT")):
            plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall())
            assert not re.search(WHOLE_PROJECT, plan), plan


def test_undoing_restores_what_was_there(bring, exported, project):
    bring([BRIDGE | DAMAGE])
    before, split = exported(), project.wordings.get().split
    repost = {"id": "2", "text": "RT @a: Bridge down in Orlo", "split": "test"}
    wrong = bring([BRIDGE | {"label": "typo"}, repost, *rows(5)])
    assert exported()[0]["label"] == "typo"
    undoing.take_out(wrong)
    assert (exported(), counted(project), project.wordings.get().split) == (
        before,
        (1, 1, 1),
        split,
    )
    assert "typo" not in [each.name for each in project.active_classes()]


def test_a_file_that_was_undone_can_be_imported_again_with_its_classes(bring, project):
    undoing.take_out(bring([BRIDGE | {"label": "rescue"}]))
    bring([BRIDGE | {"label": "rescue"}])
    assert "rescue" in [each.name for each in project.active_classes()]


def test_undoing_keeps_the_posts_that_people_worked_on(bring, exported, project, first):
    source = bring(rows(4))
    saving.save(first, project.posts.get(external_id="p1"), project.active_classes()[:1])
    flags.add(first, project.posts.get(external_id="p2"))
    undoing.take_out(source)
    assert [(post["id"], post.get("label")) for post in exported()] == [
        ("p1", "damage"),
        ("p2", None),
    ]
    assert (source.state, source.report["kept"], counted(project)) == (
        Import.State.UNDONE,
        2,
        (2, 2, 1),
    )


@pytest.mark.parametrize(
    ("other", "added"),
    [
        ("Family trapped on the roof at 48 Luna Ave, ward 12", 1),
        ("Family NOT trapped on the roof at 12 Rizal St, ward 12", 1),
        ("Family trapped on the roof at 12 Rizal St, ward 13", 1),
        ("Family trapped on the roof at 12 Rizal St, ward 1", 1),
        ("RT @ana: Family trapped on the roof at 12 Riz…", 0),
        ("amily trapped on the roof at 12 Rizal St, ward 12 https://t.co/a", 0),
    ],
)
def test_a_known_id_is_the_same_post_only_if_its_text_is_cut_or_added_to(bring, other, added):
    bring([{"id": "101", "text": "Family trapped on the roof at 12 Rizal St, ward 12"}])
    assert bring([{"id": "101", "text": other}]).report["added"] == added
