"""The two test streams, and the development streams on which the tracker's settings are chosen."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from benchmarks import datasets
from benchmarks.datasets import Post

TEST_EVENTS = ("sandy_hurricane", "boston_bombings")
LENT = 2500  # the first posts of each test stream serve development, and give it its chatter
T26_EVENTS = (
    "2012_Colorado_wildfires",
    "2013_Alberta_floods",
    "2013_Australia_bushfire",
    "2013_Bohol_earthquake",
    "2013_Glasgow_helicopter_crash",
    "2013_NY_train_crash",
    "2013_Queensland_floods",
    "2013_Savar_building_collapse",
    "2013_West_Texas_explosion",
)
TREC_EVENTS = ("flSchoolShooting2018", "parisAttacks2015", "hurricaneFlorence2018")
SEEDS, LATER = 50, 250
_PASSED_ON = re.compile(r"\bRT\b|http")


@dataclass(frozen=True)
class Stream:
    event: str
    seeds: Sequence[str]
    posts: Sequence[Post]
    on_topic: Sequence[bool]

    @cached_property
    def texts(self) -> list[str]:
        return [post["text"] for post in self.posts]


def test(folder: Path) -> Iterator[Stream]:
    for event in TEST_EVENTS:
        seeds, posts = (
            datasets.read(folder / "tracking" / f"{event}-{part}.jsonl")
            for part in ("seeds", "stream")
        )
        on_topic = [post["label"] == "on-topic" for post in posts]
        yield Stream(event, [post["text"] for post in seeds], posts, on_topic)


def lent(folder: Path) -> Iterator[Stream]:
    for stream in test(folder):
        yield replace(stream, posts=stream.posts[:LENT], on_topic=stream.on_topic[:LENT])


def development(
    folder: Path, share: float = 0.05, seeds: int = SEEDS, rivals: int = 0, personal: bool = False
) -> Iterator[Stream]:
    """An event's first posts as seeds, and a sample of its later ones, in order, among chatter.

    `rivals` posts of the other events count as off topic. With `personal`, an event has only
    the posts that are no repost and have no link, which read most like the chatter.
    """
    events, chatter = _events(folder), _chatter(folder)
    for event, posts in events.items():
        pick = random.Random(event)
        later = [
            post for post in posts[SEEDS:] if not (personal and _PASSED_ON.search(post["text"]))
        ]
        wanted = min(len(later), round(len(chatter) * share / max(1 - share, 1e-9)))
        own = _in_order(later, wanted, pick)
        others = pick.sample(chatter, min(len(chatter), round(wanted * (1 - share) / share)))
        elsewhere = [post for name in events if name != event for post in events[name]]
        others += pick.sample(elsewhere, rivals)
        yield _mixed(event, posts[:seeds], own, others, pick)


def spanish(folder: Path) -> Iterator[Stream]:
    """There is no Spanish chatter to be had, so the background is Chile's earthquake."""
    event, pick = "2013_Spain_train_crash", random.Random(0)
    every = datasets.read(folder / "languages" / "t26-other.jsonl")
    posts = [post for post in every if post["event"] == event and "label" in post]
    posts.sort(key=lambda post: post["created_at"])
    others = datasets.read(folder / "requests" / "chile-serviceable.jsonl")
    yield _mixed(event, posts[:SEEDS], _in_order(posts[SEEDS:], 80, pick), list(others), pick)


def _mixed(
    event: str, seeds: list[Post], own: list[Post], others: list[Post], pick: random.Random
) -> Stream:
    pick.shuffle(others)
    on_topic = [True] * len(own) + [False] * len(others)
    pick.shuffle(on_topic)
    turns = {True: iter(own), False: iter(others)}
    mixed = [next(turns[each]) for each in on_topic]
    return Stream(event, [post["text"] for post in seeds], mixed, on_topic)


@cache
def _events(folder: Path) -> dict[str, list[Post]]:
    t26 = datasets.read(folder / "languages" / "t26-english.jsonl")
    related = [post for post in t26 if "label" in post and post["event"] in T26_EVENTS]
    for year in ("2018", "2019a"):
        trec = datasets.read(folder / "triage" / f"trecis-{year}.jsonl")
        related += [
            post
            for post in trec
            if post["event"] in TREC_EVENTS and "Irrelevant" not in post["labels"]
        ]
    events = {}
    for event in (*T26_EVENTS, *TREC_EVENTS):
        posts = sorted((p for p in related if p["event"] == event), key=lambda p: p["created_at"])
        events[event] = posts[:SEEDS] + _in_order(posts[SEEDS:], LATER, random.Random(event))
    return events


@cache
def _chatter(folder: Path) -> list[Post]:
    posts = (
        post
        for stream in lent(folder)
        for post, on_topic in zip(stream.posts, stream.on_topic, strict=True)
        if not on_topic
    )
    return list({post["text"]: post for post in posts}.values())


def _in_order(posts: Sequence[Post], count: int, pick: random.Random) -> list[Post]:
    return [posts[index] for index in sorted(pick.sample(range(len(posts)), count))]
