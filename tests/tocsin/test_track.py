import json

import pytest
from click.testing import CliRunner

from annotation import imports
from annotation.models import Project
from jobs.problem import Problem
from learning import vectors
from monitoring.tracking import service
from tests.monitoring.tracking import streams
from tocsin import cli


@pytest.fixture
def track(db, tmp_path):
    """`track(posts, *options)` runs the command on a stream of these posts."""
    seeds, stream = tmp_path / "seeds.txt", tmp_path / "stream.jsonl"
    seeds.write_text("\n".join(streams.seeds()))

    def run(posts, *options, seeded=True):
        stream.write_text("".join(f"{json.dumps(post)}\n" for post in posts))
        given = ["--seeds", str(seeds)] if seeded else []
        return CliRunner().invoke(cli.main, ["track", "Flood", *given, str(stream), *options])

    return run


def posts(count, seed=0):
    return [each.as_json() for each in streams.records(count, seed)]


def on_topic(some):
    return [post for post in some if post["id"].startswith("on")]


def printed(result):
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_relevant_posts_are_printed_and_stored_without_the_streams_labels(track, work):
    stream = posts(300)
    misleading = [post | {"label": post["id"][:2], "priority": "unheard of"} for post in stream]
    assert printed(track(misleading, "--graphs-only")) == on_topic(stream)
    project = Project.objects.get()
    assert project.posts.count() == len(on_topic(stream))
    assert (project.classes.count(), project.annotations.count()) == (0, 0)

    imports.undo(project.imports.get())
    work("import")
    assert not project.posts.exists()


def test_a_second_run_prints_the_same_and_adds_nothing(track):
    first = printed(track(posts(300), "--graphs-only"))
    assert printed(track(posts(300), "--graphs-only")) == first
    assert printed(track(posts(300), seeded=False)) == first
    project = Project.objects.get()
    assert project.posts.count() + project.rejected_posts.count() == 300


def test_without_seeds_it_goes_on_or_says_that_it_needs_them(track):
    assert "--seeds FILE" in track(posts(5), seeded=False).stderr
    track(posts(50), "--graphs-only")
    assert printed(track(posts(50, seed=1), seeded=False)) == on_topic(posts(50, seed=1))


def test_posts_that_share_an_id_are_both_kept(track):
    stream = [{"id": "1", "text": text} for text in ("Orlo flood rising", "Flood hits Orlo", " ")]
    assert len(printed(track(stream, "--graphs-only"))) == Project.objects.get().posts.count() == 2


def test_a_bad_row_ends_it_before_anything_is_stored(track):
    result = track([*posts(5), {"text": "Orlo flood", "created_at": "some day"}])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "line 6" in result.stderr
    assert not Project.objects.exists()


def test_the_projects_encoder_is_used(track, learnable):
    assert printed(track(posts(250))) == on_topic(posts(250))
    assert service.current(learnable).encoding


def test_an_encoder_that_cannot_be_had_leaves_the_graphs(track, monkeypatch):
    def offline(project, name):
        raise Problem("The encoder could not be downloaded.")

    monkeypatch.setattr(vectors, "embedder", offline)
    result = track(posts(50))
    assert printed(result) == on_topic(posts(50))
    assert "by the graphs alone. The encoder could not" in result.stderr
