"""A seeded stream of any length, with the lopsidedness of a real one.

Each text is half of one real post and half of another. A repost copies a recent post, so a few
texts have thousands of copies, and a few accounts write much of the stream.
"""

import random
from collections import deque
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import orjson

from annotation import priorities
from benchmarks import datasets
from benchmarks.datasets import Post

START, SPAN = datetime(2026, 1, 1, tzinfo=UTC), timedelta(days=3)
POSTS_PER_TEXT = 3
MOST_LABELS = 5000
NOT_ENGLISH = 0.15
REMEMBERED = 50_000  # the latest posts, among which a repost finds its original
HINTS = ("eyewitness", "official", "media")


def posts(data: Path, size: int, posts_per_text: int) -> Iterator[Post]:
    """In Tocsin's JSONL. The ids count from 0."""
    pick, recent = random.Random(0), deque[tuple[str, str]](maxlen=REMEMBERED)
    english, others = (_texts(data / f) for f in ("stream/hagupit", "languages/t26-other"))
    lessons = datasets.read(data / "rationales" / "hagupit.jsonl")
    between_labels = max(size // MOST_LABELS, 5)

    def account() -> str:
        return f"account{int((size / 3) ** pick.random() ** 0.5)}"

    for number in range(size):
        at = START + SPAN * number / size
        post: Post = {"id": str(number), "created_at": at.isoformat(), "author": account()}
        labelled = number % between_labels == 0
        if not labelled and pick.randrange(posts_per_text):
            text, author = pick.choice(recent)
            post |= {"text": f"RT @{author}: {text}", "repost_of_author": author}
        else:
            first, second = pick.choices(others if pick.random() < NOT_ENGLISH else english, k=2)
            tail = second[len(second) // 2 :]
            text, author = " ".join(first[: len(first) // 2] + tail), post["author"]
            if labelled:
                lesson = pick.choice(lessons)
                text = " ".join([lesson["text"], *tail[:3]])
                post |= _answer(lesson, pick)
            post["text"] = text
        recent.append((text, author))
        yield post


def write(folder: Path, data: Path, size: int, posts_per_text: int = POSTS_PER_TEXT) -> Path:
    with (folder / "posts.jsonl").open("wb") as file:
        for post in posts(data, size, posts_per_text):
            file.write(orjson.dumps(post, option=orjson.OPT_APPEND_NEWLINE))
    return Path(file.name)


def _texts(path: Path) -> list[list[str]]:
    texts = dict.fromkeys(post["text"] for post in datasets.read(path.with_suffix(".jsonl")))
    return [[word for word in text.split() if word not in ("RT", "@user:")] for text in texts]


def _answer(lesson: Post, pick: random.Random) -> Post:
    answer = {"label": lesson["label"], "hint": pick.choice(HINTS)}
    answer["priority"] = pick.choice(list(priorities.SCORES))
    return answer | ({"rationales": lesson["rationales"]} if pick.randrange(2) else {})
