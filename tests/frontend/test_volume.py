"""Counting posts by class and time."""

from datetime import UTC, datetime, timedelta

import pytest

from annotation import classes, ingest, projects
from annotation.records import Answer, Record
from frontend import charts, volume
from tests import story


def totals(project):
    return {key and key.name: count for key, count in volume.of(project).totals.items()}


def test_a_label_counts_before_a_prediction_and_every_repost_counts(project, live):
    reposts = [Record(id=f"r{n}", text="bridge collapsed") for n in range(3)]
    reposts[0].answers = [Answer(["needs"])]
    ingest.store(project, [*reposts, Record(id="new", text="not read yet")])
    assert totals(project) == {"damage": 16, "needs": 19, "irrelevant": 16, None: 1}


def test_predictions_of_a_merged_class_count_for_the_one_that_took_over(project, live):
    classes.merge(*classes.named(project, ["needs", "damage"]))
    assert totals(project) == {"damage": 32, "irrelevant": 16}


def test_buckets_start_at_round_times_in_the_project_s_zone(project):
    projects.change(project, time_zone="Asia/Kathmandu")
    ingest.store(project, story.records(200))
    counted = volume.of(project)
    assert counted.step == timedelta(hours=6)
    assert {(start.hour % 6, start.minute) for start, _ in counted.buckets} == {(0, 0)}
    assert sum(counts.total() for _, counts in counted.buckets) == 200


def test_a_stray_date_does_not_squeeze_the_event_into_one_bar(project):
    stray = Record(id="old", text="old", created_at=datetime(1970, 1, 1, tzinfo=UTC))
    ingest.store(project, [*story.records(48), stray])
    counted = volume.of(project)
    assert (counted.step, counted.unplaced.total()) == (timedelta(hours=1), 1)


def test_one_post_is_one_bucket(project):
    ingest.store(project, story.records(1))
    assert [counts.total() for _, counts in volume.of(project).buckets] == [1]


def test_a_large_project_is_estimated_from_a_sample(project, monkeypatch):
    monkeypatch.setattr(volume, "MOST_COUNTED", 200)
    monkeypatch.setattr(volume, "SAMPLE", 60)
    ingest.store(project, story.records(300))
    assert volume.of(project).every == 5
    assert totals(project) == {"damage": 100, "needs": 100, "irrelevant": 100}


@pytest.mark.parametrize("greatest", [0, 1, 5, 6, 9, 10, 11, 99, 101, 2600, 999_999])
def test_an_axis_has_a_few_round_steps_and_holds_its_greatest_value(greatest):
    steps = charts.round_counts(greatest)
    assert 2 <= len(steps) <= 6
    assert steps[-1] >= greatest


def test_no_post_counts_twice_when_the_clocks_go_forward(project):
    projects.change(project, time_zone="Europe/Rome")
    night = datetime(2026, 3, 29, tzinfo=UTC)
    times = [night + timedelta(minutes=5 * n) for n in range(48)]
    ingest.store(project, [Record(str(n), "rain", created_at=at) for n, at in enumerate(times)])
    assert totals(project) == {None: 48}


def test_a_date_at_the_end_of_the_calendar_is_left_out(project):
    ingest.store(
        project, [Record("x", "rain", created_at=datetime(9999, 12, 31, 23, 59, tzinfo=UTC))]
    )
    assert volume.of(project).left_out == 1
