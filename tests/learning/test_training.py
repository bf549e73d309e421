import pytest

from annotation import classes, deleting, ingest, projects, saving
from jobs import runner, storage
from jobs import service as jobs
from jobs.models import Job
from jobs.problem import Problem
from learning import predictions, retraining, scoring, serving, training, versions
from learning.training import Options
from tests import story

QUICK = Options(kind="quick")


@pytest.fixture
def labelled(learnable):
    ingest.store(learnable, story.records(30))
    return learnable


def train(project, options=QUICK, **how):
    return training.train(project, options, runner.silent, **how)


def due(project):
    """The kind of model that `consider` asks for, if any."""
    Job.objects.filter(kind="train", state="queued").delete()
    retraining.consider(project)
    job = Job.objects.filter(kind="train", state="queued").first()
    return job and job.params["options"]["kind"]


def test_retrain_makes_a_live_version_that_records_how_it_came_about(labelled, manager, api, work):
    ingest.store(labelled, story.records(6, split="test", first=30))
    client = api(manager)
    body = {"seed": 7, "epochs": 1, "rationale_share": 0.5}
    job = client.post("/api/projects/flood/train/", body).json()
    work("train", "score")

    assert client.get(f"/api/projects/flood/jobs/{job['id']}/").json()["result"]["version"] == 1
    [version] = client.get("/api/projects/flood/models/").json()
    assert (version["model"], version["live"], version["settings"]["seed"]) == ("fac-bert", True, 7)
    assert (version["data"]["labels"], version["data"]["rationales"]) == (30, 15)
    assert version["scores"]["test"]["posts"] == 6
    assert scoring.backlog(labelled) == 0


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        (story.records(9), "has 9 in 3"),
        (story.records(36)[::3], "has 12 in 1"),
        (story.records(30, split="test"), "has 0 in 0, besides 30 set aside"),
    ],
)
def test_too_few_labels_are_refused_at_once(learnable, manager, api, records, cause):
    ingest.store(learnable, records)
    assert cause in api(manager).post("/api/projects/flood/train/").json()["detail"]
    assert not Job.objects.filter(kind="train").exists()


@pytest.mark.parametrize(
    ("body", "cause"),
    [({"encoder": "/etc"}, "not allowed"), ({"schedule": "x"}, "schedule"), ({"seed": -1}, "seed")],
)
def test_bad_options_are_refused_at_once(labelled, manager, api, body, cause):
    assert cause in api(manager).post("/api/projects/flood/train/", body).json()["detail"]


@pytest.mark.parametrize("ending", ["failed", "cancelled"])
def test_a_training_that_does_not_finish_leaves_the_live_model_and_no_files(
    labelled, tmp_path, ending
):
    live = train(labelled)
    files = set(storage.walk("models"))

    def cancel_midway(stage, share):
        if share > 0.1:
            jobs.cancel(jobs.latest("train", labelled.pk))

    options = Options(encoder=str(tmp_path)) if ending == "failed" else Options(epochs=2)
    with pytest.raises(Problem):
        training.run_here(labelled, options, cancel_midway)
    assert jobs.latest("train", labelled.pk).state == ending
    assert (list(labelled.versions.filter(live=True)), labelled.versions.count()) == ([live], 1)
    assert set(storage.walk("models")) == files


def test_the_quick_model_stands_in_until_there_are_labels_enough_for_fac_bert(learnable, work):
    projects.change(learnable, retrain_every=40)
    ingest.store(learnable, story.records(9))
    assert due(learnable) is None
    ingest.store(learnable, story.records(3, first=9))
    assert due(learnable) == "quick"
    work("train")
    assert (serving.live_version(learnable).stopgap, due(learnable)) == (True, None)
    ingest.store(learnable, story.records(28, first=12))
    assert due(learnable) == "fac-bert"


def test_a_cancelled_automatic_training_waits_for_more_labels(labelled):
    train(labelled)
    projects.change(labelled, retrain_every=10)
    ingest.store(labelled, story.records(10, first=30))
    assert due(labelled) == "quick"  # the kind that was asked for by name
    jobs.cancel(jobs.latest("train", labelled.pk))
    assert due(labelled) is None
    ingest.store(labelled, story.records(10, first=40))
    assert due(labelled) == "quick"


def test_an_automatic_version_goes_live_only_if_it_is_no_worse(labelled, manager):
    ingest.store(labelled, story.records(21, split="valid", first=30))
    train(labelled)
    assert train(labelled, automatic=True).live

    damage, needs, _ = labelled.active_classes()
    swapped = labelled.labels.filter(wording__split="train", classes__has=damage.pk)
    saving.label_all(manager, list(swapped.values_list("pk", flat=True)), [needs])
    worse = train(labelled, automatic=True)
    assert (worse.live, serving.live_version(labelled).number) == (False, 2)
    assert "worse than Quick v2 on 21 validation posts" in worse.note


def test_what_is_left_after_a_deletion_does_not_replace_the_live_model_unmeasured(labelled):
    train(labelled)
    assert (live := train(labelled, automatic=True)).live
    deleting.delete_posts(labelled, [each.pk for each in labelled.posts.order_by("pk")[:15]])
    thin = train(labelled, automatic=True)
    assert serving.live_version(labelled) == live
    assert "from 15 labels and Quick v2 from 30" in thin.note


def test_an_automatic_version_replaces_one_whose_classes_are_all_retired(labelled):
    train(labelled)
    for each in labelled.active_classes():
        classes.change(each, retired=True)
    records = story.records(30, first=30) + story.records(21, split="valid", first=60)
    for record in records:
        record.answers[0].labels = [f"new {name}" for name in record.answers[0].labels]
    ingest.store(labelled, records)
    assert train(labelled, automatic=True).live


def test_a_manager_rolls_back_and_deletes_but_never_the_live_version(labelled, manager, api):
    train(labelled), train(labelled)
    client, url = api(manager), "/api/projects/flood/models"
    assert client.post(f"{url}/1/promote/").json()["live"]
    assert "is live" in client.delete(f"{url}/1/").json()["detail"]
    assert client.delete(f"{url}/2/").status_code == 204
    assert "have been deleted" in client.post(f"{url}/2/promote/").json()["detail"]
    assert train(labelled).number == 3


def test_old_versions_lose_their_files(labelled, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(versions, "KEPT", 1)
    with django_capture_on_commit_callbacks(execute=True):
        paths = [train(labelled).path for _ in range(3)]
    assert [path.exists() for path in paths] == [False, True, True]


def test_an_old_prediction_names_its_version_until_the_new_model_has_read_the_post(labelled, work):
    train(labelled)
    work("score")
    train(labelled)
    assert set(labelled.predictions.values_list("version__number", flat=True)) == {1}
    assert scoring.backlog(labelled) == 30
    work("score")
    assert set(labelled.predictions.values_list("version__number", flat=True)) == {2}


def test_the_live_model_follows_classes_that_are_added_merged_and_retired(labelled, work):
    train(labelled)
    work("score")
    damage, needs, irrelevant = labelled.active_classes()

    def read():
        return next(predictions.for_texts(serving.live(labelled), ["bridge collapsed"]))

    before = read()["scores"]
    classes.add(labelled, "rumour")
    classes.merge(damage, needs)
    classes.change(irrelevant, retired=True)
    work("score")
    assert read()["scores"] == {
        "needs": pytest.approx(before["damage"] + before["needs"], abs=1e-5),
        "rumour": 0,
    }
    assert set(labelled.predictions.values_list("classes", flat=True)) == {(needs.pk,)}


def test_only_a_manager_of_both_projects_may_take_one_as_a_teacher(labelled, first, api, work):
    train(labelled, Options(epochs=1))
    student = projects.create("Storm", first.user, [])
    projects.change(student, encoder=labelled.encoder, retrain_every=0)
    ingest.store(student, story.records(30))
    client, body = api(first), {"epochs": 1, "teachers": ["flood"]}
    assert "no other project of yours" in client.post("/api/projects/storm/train/", body).text
    assert "Flood" not in client.get("/projects/storm/model/train/").context["form"].as_div()

    labelled.members.filter(user=first.user).update(role="manager")
    quick = client.post("/api/projects/storm/train/", body | {"model": "quick"})
    assert "takes no teachers" in quick.text
    form = {"kind": "fac-bert", "seed": 0} | body
    assert client.post("/projects/storm/model/train/", form, "multipart").status_code == 302
    work("train")
    assert serving.live_version(student).settings["teachers"] == "FAC-BERT v1 of Flood"
