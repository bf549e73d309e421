import random

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jobs.problem import Problem
from monitoring.tracking import leading, memory
from monitoring.tracking.memory import Memory
from monitoring.tracking.tracker import STEP, Tracker
from tests.monitoring.tracking import streams


def kept(tracker, texts):
    return [score > 0 for score in tracker.scores(texts)]


def under_way(embed=None):
    tracker = Tracker.seeded(streams.seeds(), embed)
    tracker.scores(streams.mixed(2 * STEP)[0])
    return tracker


@pytest.mark.parametrize("embed", [None, streams.embed])
@pytest.mark.parametrize("share", [0, 0.01, 0.2, 0.6, 1])
def test_the_event_is_kept_whatever_its_share_of_the_stream(share, embed):
    texts, wanted = streams.mixed(700, share)
    assert kept(Tracker.seeded(streams.seeds(), embed), texts) == wanted


def test_the_very_first_posts_are_judged_one_by_one():
    tracker = Tracker.seeded(streams.seeds(5))
    texts = ["Good morning, what a great day", "The flood has reached Orlo", "I need coffee"]
    assert [kept(tracker, [text])[0] for text in texts] == [False, True, False]


def test_it_follows_the_event_to_a_new_name_and_forgets_that_name_in_time():
    tracker, renamed = under_way(), "Vesna dam has burst"
    assert kept(tracker, [renamed]) == [False]
    tracker.scores(streams.mixed(2 * STEP, 0.3, seed=1, name="Orlo flood Vesna dam")[0])
    assert kept(tracker, [renamed]) == [True]
    assert ("vesna", True) in [(each.term, each.new) for each in leading.shown(tracker.memory)]
    tracker.scores(streams.mixed(5 * STEP, 0.5, seed=2)[0])
    assert kept(tracker, [renamed, "Orlo flood"]) == [False, True]


def test_a_new_hashtag_is_known_by_the_words_inside_it():
    assert kept(under_way(), ["#PrayForOrlo #floodrelief", "#PrayForVesna"]) == [True, False]


def test_posts_that_only_just_miss_do_not_become_the_background():
    tracker, pick = under_way(), random.Random(0)
    tracker.scores(streams.mixed(10 * STEP, 0, seed=1)[0])
    casual = [f"{streams.chatter(pick)} {'flood' * (n % 20 == 0)}" for n in range(20 * STEP)]
    assert kept(tracker, casual)[-STEP:] == [text.endswith("flood") for text in casual[-STEP:]]


def test_another_story_that_shares_a_keyword_is_rejected_in_any_language():
    pick = random.Random(0)
    own = [f"muertos en el tren de Navo {streams.chatter(pick)}" for _ in range(60)]
    other = [
        f"terremoto en la costa de Karu {'muertos' * (n % 4 == 0)} {streams.chatter(pick)}"
        for n in range(570)
    ]
    texts = pick.sample(own[30:] + other, 600)
    assert kept(Tracker.seeded(own[:30]), texts) == ["tren" in text for text in texts]


def test_the_encoder_keeps_a_paraphrase_that_the_graphs_miss():
    paraphrase = ["Orlovian deluge saving vessels refuge sandbags"]
    assert kept(under_way(), paraphrase) == [False]
    assert kept(under_way(streams.embed), paraphrase) == [True]


def test_most_chatter_never_reaches_the_encoder():
    tracker, asked = under_way(streams.embed), []
    tracker.embed = lambda texts: asked.extend(texts) or streams.embed(texts)
    tracker.scores(streams.mixed(1000, 0, seed=1)[0])
    assert 0 < len(asked) < 250


@pytest.mark.parametrize("embed", [None, streams.embed])
def test_a_rescue_teaches_posts_like_it_at_once(embed):
    tracker, alike = under_way(embed), ["Lannet school roof is down", "Nice school play"]
    assert kept(tracker, alike) == [False, False]
    tracker.teach("The roof of Lannet school fell in")
    assert kept(tracker, alike) == [True, False]


def test_after_the_opening_neither_batches_nor_restarts_change_a_score():
    texts, _ = streams.mixed(3 * STEP, seed=1)
    tracker, scores = under_way(streams.embed), []
    for start in range(0, len(texts), 70):
        tracker.memory = Memory.from_json(orjson.loads(orjson.dumps(tracker.memory.as_json())))
        scores += tracker.scores(texts[start : start + 70])
    assert scores == pytest.approx(under_way(streams.embed).scores(texts), abs=1e-4)


def test_its_memory_stops_growing(monkeypatch):
    monkeypatch.setattr(memory, "BACKGROUND_POSTS", 200)
    tracker, sizes = under_way(streams.embed), []
    for seed in (1, 2, 3):
        tracker.scores(streams.mixed(5 * STEP, 0.4, seed)[0])
        sizes.append(len(orjson.dumps(tracker.memory.as_json())))
    assert max(sizes) < 1.05 * sizes[0]


def test_a_flood_of_reposts_counts_as_one_post():
    tracker = under_way()
    tracker.scores([f"RT @bot{n}: Orlo flood river rescue buy crypto coins" for n in range(STEP)])
    assert kept(tracker, ["buy crypto coins"]) == [False]


def test_seeds_without_words_are_refused():
    with pytest.raises(Problem, match="no seed posts with words"):
        Tracker.seeded(["", "https://example.org @someone", "the"])


@settings(max_examples=25)
@given(*[st.lists(st.text("ab #@/:.\n🌊地İ1"), max_size=4)] * 2)
def test_any_text_gets_a_finite_score(seeds, texts):
    scores = Tracker.seeded(["flood", *seeds], streams.embed).scores(texts)
    assert [abs(score) < 1e4 for score in scores] == [True] * len(texts)
