from datetime import UTC
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from summarization.summarizers import graphs, names, timeline
from summarization.summarizers.termgraph import TermGraph
from tests import story
from tests.summarization.candidates import made


def test_the_sliding_graph_equals_one_built_from_its_window_alone():
    random = np.random.default_rng(0)
    steps = [[random.integers(0, 30, size).tolist() for size in (0, 1, 5, 9)] for _ in range(5)]
    sliding, fresh = TermGraph(30, steps=2), TermGraph(30, steps=2)
    for step in steps:
        sliding.advance(step)
    fresh.advance(steps[-2] + steps[-1])
    assert (sliding.edges != fresh.edges).nnz == 0
    assert sliding.ranks == pytest.approx(fresh.ranks, abs=1e-5)
    assert sliding.ranks.sum() == pytest.approx(1, abs=1e-5)


def test_sub_events_are_diverse_and_leave_out_the_term_that_every_post_has():
    topics = [["bridge", f"b{n % 7}", "storm"] for n in range(9)]
    topics += [["shelter", f"s{n % 7}", "storm"] for n in range(9)]
    topics += [["storm"]] * 100
    holds, vocabulary = graphs.incidence([set(each) for each in topics])
    graph = TermGraph(len(vocabulary), steps=1)
    graph.advance([[vocabulary.index(term) for term in each] for each in topics])
    assert {vocabulary[term] for term in graph.sub_events(holds)} == {"bridge", "shelter"}


def test_lexrank_puts_first_the_text_that_is_like_most_others():
    texts = [
        {"dam", "burst"},
        {"dam", "burst", "town", "flood"},
        {"town", "flood"},
        {"cake"},
        set(),
    ]
    assert graphs.lexrank(texts).argmax() == 1


def steps(posts, limit, zone=UTC):
    return list(timeline.write(posts, limit, zone, names.learn(posts)))


def test_steps_start_on_round_local_hours_and_share_the_limit():
    posts = made(*(each.text for each in story.records(48)))
    found = steps(posts, 300, ZoneInfo("Asia/Kathmandu"))
    assert [f"{step.start:%H:%M}" for step in found] == ["00:00", "12:00"] * 2 + ["00:00"]
    assert sum(step.posts for step in found) == 48
    assert 200 < sum(line.post.length for step in found for line in step.choice.lines) <= 300
    for step in found:
        assert step.choice.lines
        assert all(step.start <= line.post.time < step.end for line in step.choice.lines)


def test_an_events_first_posts_make_a_timeline_that_does_not_repeat_itself():
    posts = made(
        "the ground is shaking hard here",
        "wow, ground shaking hard here",
        "the clock tower has fallen",
        minutes_apart=6,
    )
    told = [[line.post.id for line in step.choice.lines] for step in steps(posts, 600)]
    assert told == [[0], [], [2]]
