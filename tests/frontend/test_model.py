"""The model's scores, its versions, and training one."""

import html
import re

from django.core.files.uploadedfile import SimpleUploadedFile

from annotation import classes, ingest
from annotation.records import Answer, Record
from jobs import service as jobs
from learning import serving
from tests import story
from tests.frontend import keyword_model

MODEL = "/projects/flood/model/"


def act(client, number, action):
    return client.post(f"{MODEL}versions/{number}/act/", {"action": action}, follow=True)


def test_with_no_model_the_page_says_how_to_get_one(browse, first):
    for path in (MODEL, f"{MODEL}versions/"):
        assert "Label some posts" in browse(first).get(path).text


def test_scores_on_few_posts_are_called_rough(browse, viewer, live):
    page = browse(viewer).get(MODEL).text
    assert "They rest on only 12 held-out posts" in page
    assert page.count("Few posts") == 3
    assert "With its rationale hidden" in page


def test_a_version_with_no_held_out_posts_shows_no_score(browse, viewer, project, monkeypatch):
    keyword_model.install(monkeypatch)
    ingest.store(project, story.records(12))
    keyword_model.train(project)
    page = browse(viewer).get(MODEL).text
    assert "This version has no scores" in page
    assert "Overall score" not in page


def test_a_quick_model_says_that_it_marks_no_words(browse, viewer, project, live):
    keyword_model.train(project, "quick")
    assert "A quick model marks no words" in browse(viewer).get(MODEL).text


def test_a_cell_of_the_confusion_matrix_opens_exactly_its_posts(browse, reviewer, project, live):
    odd = [
        Record(id=split, text=f"bridge collapsed {split}", split=split, answers=[Answer(["needs"])])
        for split in ("test", "train")
    ]
    ingest.store(project, odd)
    keyword_model.train(project)
    client = browse(reviewer)
    [link] = re.findall(
        r'href="([^"]+)" title="Needs, taken for Damage">1<', client.get(MODEL).text
    )
    rows = client.get(html.unescape(link)).context["rows"]
    assert [row.post.external_id for row, _ in rows] == ["test"]


def test_cells_are_not_links_for_those_who_cannot_open_them(browse, viewer, live):
    assert "/attention/" not in browse(viewer).get(MODEL).text


def test_scores_outlast_a_renamed_and_a_merged_class(browse, viewer, project, live):
    damage, needs = classes.named(project, ["damage", "needs"])
    classes.change(damage, name="<i>wreckage")
    classes.merge(needs, damage)
    page = browse(viewer).get(MODEL).text
    assert "&lt;i&gt;wreckage" in page
    assert "<i>wreckage" not in page


def test_an_old_version_s_page_names_the_live_one(browse, viewer, project, live):
    keyword_model.train(project)
    assert "These figures are for version 1" in browse(viewer).get(f"{MODEL}versions/1/").text


def test_a_manager_rolls_back_and_deletes_but_never_the_live_one(browse, manager, project, live):
    keyword_model.train(project)
    client = browse(manager)
    assert "Roll back to this" in client.get(f"{MODEL}versions/").text
    act(client, 1, "promote")
    assert serving.live_version(project).number == 1
    assert "is live. Promote another version first" in act(client, 1, "delete").text
    act(client, 2, "delete")
    assert "Files deleted" in client.get(f"{MODEL}versions/").text


def test_only_a_manager_changes_models(browse, reviewer, live):
    client = browse(reviewer)
    for path in ("train/", "retrain/", "import/", "versions/1/act/"):
        assert client.post(MODEL + path).status_code == 403
    assert "Export" not in client.get(f"{MODEL}versions/").text


def test_a_training_takes_its_options_and_shows_on_the_pages(browse, manager, project, live):
    client = browse(manager)
    client.post(f"{MODEL}train/", {"kind": "raclc", "seed": 7, "rationale_share": 20})
    options = jobs.latest("train", project.pk).params["options"]
    assert (options["kind"], options["seed"], options["rationale_share"]) == ("raclc", 7, 0.2)
    for path in (MODEL, "/projects/flood/"):
        assert "Training a new version" in client.get(path).text


def test_training_on_too_few_labels_is_refused_on_the_form(browse, manager):
    page = browse(manager).post(f"{MODEL}train/", {"kind": "fac-bert", "seed": 0}).text
    assert "Too few labels to train" in page


def test_a_file_that_is_no_model_is_refused(browse, manager):
    upload = {"file": SimpleUploadedFile("notes.txt", b"notes")}
    assert "not a Tocsin model" in browse(manager).post(f"{MODEL}import/", upload, follow=True).text
