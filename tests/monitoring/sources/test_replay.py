"""A file played as if it were live."""

from types import SimpleNamespace

import orjson
import pytest
from django.core.files.base import ContentFile

from jobs import storage
from jobs.problem import Problem
from monitoring.sources import replay, service
from tests import story


@pytest.fixture
def play(project, turn, monkeypatch):
    """`play(records, speed)` gives a function that lets seconds pass and takes a turn."""
    clock = SimpleNamespace(now=1e9, time=lambda: clock.now)
    monkeypatch.setattr(replay, "time", clock)

    def start(records, speed):
        lines = b"\n".join(orjson.dumps(each.as_json()) for each in records)
        source = service.add(project, "replay", file=ContentFile(lines, "a.jsonl"), speed=speed)

        def after(seconds):
            clock.now += seconds
            return turn(source)

        return after

    return start


def test_posts_come_in_time_order_at_the_speed_asked_without_labels(project, play, texts):
    records = story.records(6, split="test")  # an hour apart
    after = play(records[::-1], speed=1800)
    assert [after(seconds).added for seconds in (0, 1, 1, 4)] == [1, 1, 2, 4]
    source = after(5)
    assert (source.state, source.progress, source.due_at) == ("finished", 1, None)
    assert texts() == [each.text for each in records]
    assert project.posts.earliest("pk").created_at == story.START
    assert not project.annotations.exists()
    assert not project.posts.exclude(split="").exists()


def test_its_clock_stops_while_the_server_is_off(play):
    after = play(story.records(6), speed=360)
    assert [after(seconds).added for seconds in (0, 86_400)] == [1, 2]


def test_posts_without_times_come_a_second_apart(play):
    records = story.records(9)
    for each in records:
        each.created_at = None
    after = play(records, speed=2)
    assert [after(seconds).added for seconds in (0, 2)] == [1, 5]


def test_at_a_great_speed_turn_follows_turn(play, monkeypatch):
    monkeypatch.setattr(replay, "MOST_POSTS", 2)
    after = play(story.records(7), speed=1e9)
    assert [after(seconds).added for seconds in (0, 1)] == [1, 7]


def test_removing_it_deletes_its_file_and_keeps_its_posts(
    play, texts, django_capture_on_commit_callbacks
):
    source = play(story.records(2), speed=1)(0)
    folder = storage.local_folder(source.files)
    assert folder.exists()
    with django_capture_on_commit_callbacks(execute=True):
        service.remove(source)
    assert (folder.exists(), len(texts())) == (False, 1)


@pytest.mark.parametrize(
    ("content", "speed", "cause"),
    [(b"a,b\n1,2\n", 1, "column"), (b"", 1, "empty"), (b"text\nHi\n", 0, "above 0")],
)
def test_a_wrong_file_or_speed_is_refused_at_once(project, content, speed, cause):
    with pytest.raises(Problem, match=cause):
        service.add(project, "replay", file=ContentFile(content, "a.csv"), speed=speed)
    assert not project.sources.exists()
