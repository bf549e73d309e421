import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.db import connection

from annotation import projects
from annotation.records import Answer, Record
from jobs import service as jobs
from jobs.problem import Problem
from learning import encoders, vectors
from monitoring.tracking import rejected, service, storage
from monitoring.tracking.tracker import Tracker
from tests import story
from tests.monitoring.tracking import streams

MISSED = "The roof of Lannet school fell in"


def on_topic(records):
    return [each.id for each in records if each.id.startswith("on")]


def counts(project):
    tracking = service.current(project)
    return tracking.kept, tracking.rejected, tracking.rescued


def test_everything_is_kept_before_tracking_starts_and_after_it_stops(project, arrive):
    assert len(arrive(streams.records(20))) == 20
    service.start(project, streams.seeds(), use_encoder=False)
    assert arrive(streams.records(20, seed=1)) == on_topic(streams.records(20, seed=1))
    service.stop(project)
    assert len(arrive(streams.records(20, seed=2))) == 20


def test_a_post_that_comes_twice_is_counted_once(tracked, arrive):
    records = streams.records(50)
    wanted = on_topic(records)
    assert arrive(records + records) == wanted + wanted
    assert arrive(records) == wanted
    assert counts(tracked) == (len(wanted), 50 - len(wanted), 0)
    assert tracked.rejected_posts.count() == 50 - len(wanted)


def test_a_known_id_with_another_text_is_judged_for_itself(tracked, arrive):
    assert arrive([Record("1", "Orlo flood"), Record("2", "I need coffee")]) == ["1"]
    assert arrive([Record("1", "I need tea"), Record("2", "The Orlo flood is rising")]) == ["2"]


def test_a_batch_that_fails_leaves_no_trace(tracked, arrive):
    records = streams.records(250)
    with pytest.raises(OSError, match="cursor"), service.sifting(tracked, records):
        raise OSError("The cursor could not be saved.")
    assert (counts(tracked), tracked.rejected_posts.count()) == ((0, 0, 0), 0)
    assert arrive(records) == on_topic(records)


def test_restarts_change_no_score(tracked, arrive):
    records = streams.records(650)
    for start, end in [(0, 230), (230, 260), (260, 650)]:
        arrive(records[start:end])
        storage._memories.clear()
    expected = Tracker.seeded(streams.seeds()).scores([each.text for each in records])
    stored = tracked.rejected_posts.order_by("pk").values_list("score", flat=True)
    assert list(stored) == pytest.approx([score for score in expected if score <= 0])


@pytest.mark.django_db(transaction=True)
def test_workers_at_once_lose_nothing(tracked, arrive):
    batches = [streams.records(90, seed) for seed in range(4)] * 2

    def work(batch):
        try:
            return arrive(batch)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, batches)) == list(map(on_topic, batches))
    assert counts(tracked) == (tracked.posts.count(), 360 - tracked.posts.count(), 0)
    assert len(storage._load(tracked)[1].step) == 160


def test_a_rescue_stores_the_post_whole_with_its_reposts_and_teaches(tracked, arrive):
    arrive(streams.records(250))
    answer = Answer(["damage"], [(4, 8)])
    post = Record("a", MISSED, story.START, "ana", metadata={"likes": 3}, answers=[answer])
    repost = Record("b", f"RT @ana: {MISSED}")
    assert arrive([post, repost]) == []
    [miss] = rejected.page(tracked, "LANNET")
    assert miss.posts == 2

    service.rescue(tracked, miss.id)
    stored = tracked.posts.get(external_id="a")
    assert (stored.created_at, stored.author, stored.metadata) == (story.START, "ana", {"likes": 3})
    assert (stored.wording.posts.count(), tracked.labels.count(), counts(tracked)[2]) == (2, 1, 2)
    assert not rejected.page(tracked, "lannet")
    assert arrive([Record("c", "Lannet school roof is down"), replace(post, id="d")]) == ["c", "d"]
    with pytest.raises(Problem, match="no longer among the rejected"):
        service.rescue(tracked, miss.id)


def test_rescuing_a_bare_link_rescues_no_other(tracked, arrive):
    arrive([Record("a", "https://example.org/a"), Record("b", "https://example.org/b")])
    [miss] = rejected.page(tracked)
    assert [each.id for each in service.rescue(tracked, miss.id)] == ["b"]
    assert arrive([Record("c", "https://example.org/c")]) == []


def test_the_latest_and_the_nearest_misses_are_held(tracked, arrive, monkeypatch):
    monkeypatch.setattr(rejected, "LATEST", 5)
    monkeypatch.setattr(rejected, "NEAREST", 1)
    arrive(streams.records(250))
    chatter = [Record(f"c{n}", f"coffee number {n}") for n in range(20)]
    assert arrive([Record("near", "the sandbags of my dreams"), *chatter]) == []
    held = [miss.post.id for miss in rejected.page(tracked, order="newest")]
    assert held == ["c19", "c18", "c17", "c16", "c15", "near"]
    assert rejected.page(tracked)[0].post.id == "near"


def test_a_search_takes_phrases_and_no_wildcards(tracked, arrive):
    arrive([Record("a", "ÉCOLE fermée, road closed"), Record("b", "closed road, 100%")])
    for query, ids in {"école": "a", '"road closed"': "a", "road closed": "ab", "%": "b"}.items():
        assert sorted(miss.post.id for miss in rejected.page(tracked, query)) == list(ids)


def test_a_deleted_post_is_forgotten_in_one_query(tracked, arrive, django_assert_num_queries):
    arrive([Record("a", "I need coffee"), Record("b", "I need tea")])
    with django_assert_num_queries(1):
        rejected.forget(tracked, ["a", "unknown"])
    assert [miss.post.id for miss in rejected.page(tracked)] == ["b"]


def test_only_a_job_prepares_the_encoder_and_the_graphs_judge_meanwhile(
    project, arrive, work, monkeypatch, settings, tmp_path
):
    settings.HOME, exported = tmp_path, tmp_path / "exported"

    def exporting(texts):
        assert jobs.latest("track", project.pk).state == "running" or exported.exists()
        exported.mkdir(exist_ok=True)
        return streams.embed(texts)

    monkeypatch.setattr(vectors, "embedder", lambda project, name: exporting)
    monkeypatch.setattr(encoders, "is_exported", lambda name, cache: exported.exists())
    paraphrase = Record("a", "Orlovian deluge saving vessels refuge sandbags")
    service.start(project, streams.seeds())
    arrive(streams.records(400))
    assert arrive([paraphrase]) == []
    work("track")
    assert arrive([replace(paraphrase, id="b")]) == ["b"]

    shutil.rmtree(exported)  # as after a move to another machine
    assert arrive(streams.records(30, seed=1)) == on_topic(streams.records(30, seed=1))
    assert not service.current(project).encoding
    work("track")
    assert service.current(project).encoding


def test_a_project_is_never_shown_anothers_rejected_post(tracked, arrive, manager):
    other = projects.create("Other", manager.user)
    arrive([Record("a", MISSED)])
    assert not rejected.page(other)
    with pytest.raises(Problem, match="no longer among the rejected"):
        service.rescue(other, rejected.page(tracked)[0].id)
