"""Scoring in turns, and shared among workers."""

import threading
from collections import Counter

import pytest
from django.db import connection
from django.utils import timezone

from annotation import classes, ingest, projects, queue
from annotation.models import Wording
from jobs import runner
from jobs import service as jobs
from jobs.models import Job, Worker
from learning import choices, predictions, scoring, serving, sweeps, training
from learning.models import Prediction, Vector
from tests import story


def train(project):
    return training.train(project, training.Options(kind="quick"), runner.silent)


@pytest.fixture
def unread(learnable, monkeypatch):
    """A new model, 12 labelled posts and 48 newer ones, in batches of 8."""
    monkeypatch.setattr(sweeps, "BATCH", 8)
    monkeypatch.setattr(sweeps, "WINDOW", 20)
    ingest.store(learnable, story.records(12) + story.records(48, labelled=False, first=12))
    train(learnable)
    return learnable


@pytest.fixture
def read(monkeypatch):
    """The number of each post that is predicted, by batch."""
    batches, store = [], predictions.store

    def noting(served, wordings):
        batches.append(sorted(int(each.tokens[-1]) for each in wordings))
        store(served, wordings)

    monkeypatch.setattr(predictions, "store", noting)
    return batches


def lane(project, key):
    return Job.objects.create(kind="score", project_id=project.pk, key=key, state="running")


def waiting(kind):
    return Job.objects.filter(kind=kind, state="queued")


def test_the_queue_is_read_first_then_the_labelled_then_the_newest(unread, read, work):
    shown = unread.posts.get(external_id="p20").wording_id
    queue.refill(unread, [queue.Pick(shown, "It is puzzling.")])
    work("score")
    assert read[:4] == [[20], [*range(4, 12)], [*range(4)], [*range(52, 60)]]
    assert sorted(number for batch in read for number in batch) == [*range(60)]


def test_it_takes_turns_with_other_jobs_and_announces_only_its_end(unread, work, monkeypatch):
    monkeypatch.setattr(scoring, "SECONDS_PER_TURN", 0)
    runner.run(waiting("score").get().pk)
    assert (scoring.backlog(unread), waiting("rebrief").exists()) == (52, False)
    work("score")
    assert (scoring.backlog(unread), waiting("rebrief").exists()) == (0, True)


def test_posts_that_arrive_meanwhile_go_ahead_of_older_ones(unread, read, work, monkeypatch):
    monkeypatch.setattr(scoring, "SECONDS_PER_TURN", 0)
    for _ in range(3):
        runner.run(waiting("score").get().pk)
    ingest.store(unread, story.records(2, labelled=False, first=60))
    work("score")
    assert read[2:5] == [[*range(52, 60)], [60, 61], [*range(44, 52)]]
    assert Prediction.objects.count() == Vector.objects.count() == 62


def test_another_project_s_posts_are_left_alone(unread, manager, work):
    other = projects.create("Storm", manager.user, [])
    Wording.objects.filter(pk=unread.labels.earliest("pk").pk).update(project=other)
    unread.labels.filter(wording__project=other).update(project=other)
    work("score")
    read_in = Counter(Prediction.objects.values_list("wording__project", flat=True))
    assert read_in == {unread.pk: 59}


@pytest.mark.django_db(transaction=True)
def test_two_workers_share_one_job_and_read_each_post_once(unread, read, monkeypatch):
    monkeypatch.setattr(jobs, "send", lambda job: None)
    for process in ("one", "two"):
        Worker.objects.create(queue="bulk", process=process, heartbeat_at=timezone.now())
    both_hold_a_batch, do, shares = threading.Barrier(2, timeout=60), scoring._do, Counter()

    def side_by_side(batch):
        if not shares[threading.get_ident()]:
            if not shares.total():
                second.start()
            shares[threading.get_ident()] += 1
            both_hold_a_batch.wait()
        do(batch)

    def work_in(key):
        while job := waiting("score").filter(key=key).first():
            runner.run(job.pk)

    def second_worker():
        work_in("1")
        connection.close()

    second = threading.Thread(target=second_worker)
    monkeypatch.setattr(scoring, "_do", side_by_side)
    work_in("")
    second.join()
    assert sorted(number for batch in read for number in batch) == [*range(60)]
    assert set(Job.objects.filter(kind="score").values_list("state", flat=True)) <= {
        "done",
        "queued",
    }
    assert (len(shares), Prediction.objects.count(), Vector.objects.count()) == (2, 60, 60)


def test_a_lane_that_loses_a_race_takes_the_batch_after(unread, monkeypatch):
    lane(unread, "1")
    swap, rivals = sweeps._swap, []

    def overtaken(sweep):
        monkeypatch.setattr(sweeps, "_swap", swap)
        rivals.extend(sweeps.take(unread.pk, "1").ids)
        return swap(sweep)

    monkeypatch.setattr(sweeps, "_swap", overtaken)
    ours = sweeps.take(unread.pk, "").ids
    assert sorted(ours + rivals) == sorted(unread.labels.values_list("pk", flat=True))


def test_a_dead_worker_s_batch_is_taken_over_but_not_a_living_one_s(unread, work):
    other = lane(unread, "1")
    sweeps.take(unread.pk, "1")
    work("score")
    assert (scoring.backlog(unread), waiting("rebrief").exists()) == (8, False)
    Job.objects.filter(pk=other.pk).update(state="failed")
    jobs.request("score", unread.pk)
    work("score")
    assert (scoring.backlog(unread), waiting("rebrief").exists()) == (0, True)


def test_a_slow_reader_s_old_predictions_do_not_outlast_a_new_model(unread, work):
    old = serving.live(unread)
    train(unread)
    work("score")
    predictions.store(old, list(unread.wordings.all()[:3]))
    work("score")
    assert set(unread.predictions.values_list("version__number", flat=True)) == {2}


def test_predictions_that_have_gone_missing_are_made_when_asked_for(unread, read, work):
    work("score")
    unread.predictions.filter(wording__posts__external_id="p30").delete()
    read.clear()
    jobs.request("score", unread.pk)
    work("score")
    assert read == [[30]]


def test_a_new_encoder_makes_every_vector_again(unread, encoder, work, monkeypatch):
    work("score")
    monkeypatch.setattr(choices, "encoder", lambda project: f"{encoder}/")
    jobs.request("score", unread.pk)
    work("score")
    assert Vector.objects.filter(encoder=f"{encoder}/").count() == 60


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite counts its steps.")
def test_a_batch_costs_the_database_no_more_in_a_project_a_hundred_times_as_large(unread, work):
    def steps_for_new_posts(first):
        ingest.store(unread, story.records(20, labelled=False, first=first))
        jobs.request("score", unread.pk)
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 100)
        work("score")
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    work("score")
    small = steps_for_new_posts(60)
    more = Wording.objects.bulk_create(
        Wording(project=unread, digest=n, joined_tokens="old", split="train") for n in range(8000)
    )
    sweeps.Sweep.objects.update(last_id=more[-1].pk)
    assert steps_for_new_posts(80) < 1.5 * small


def test_posts_get_vectors_while_the_live_model_knows_no_class_in_use(unread, work):
    classes.add(unread, "rumour")
    for each in unread.active_classes()[:-1]:
        classes.change(each, retired=True)
    jobs.request("score", unread.pk)
    work("score")
    assert (Vector.objects.count(), scoring.backlog(unread)) == (60, 0)
    assert not waiting("score").exists()
