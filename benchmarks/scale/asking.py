"""What the walk asks of each route. Values are drawn from the project's own posts, by a seed."""

import random
import re
from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import combinations
from typing import Any

from annotation import search, text_index
from annotation.models import Post, Project
from benchmarks.scale import stream
from learning import review
from tests.tocsin.routes import Route

Query = dict[str, Any]
_WORDS = ["word", "common word", "phrase", "mention", "link", "emoji"]
_WINDOW = ["until", "hour"]
_OF_POSTS = [*_WORDS, *_WINDOW, "author", "place", "region"]
_TABLE = [*_OF_POSTS, "label", "priority", "annotator", "state", "split", "language"]
_TABLE += ["predicted", "classed", "confidence"]
_FEED = [*_OF_POSTS, "label", "alerts", "resolved"]
_PLACES = [*_WINDOW, "place", "region", "label", "level"]
_REVIEW = ["show", "split", "order", "with phrase"]
# By route: what it is always asked, and the filters that are tried alone and in pairs.
FILTERS: dict[str, tuple[list[str], list[str]]] = {
    "/~/posts/": ([], ["word", "predicted", "query", "like", "question"]),
    "/api/~/posts/": ([], [*_TABLE, "far page"]),
    "/api/~/search/": (["query"], _TABLE),
    "/~/triage/": ([], ["word", "label"]),
    "/api/~/triage/": ([], _FEED),
    "/~/places/": ([], ["region", "label"]),
    "/api/~/places/": ([], _PLACES),
    "/~/attention/": (["show"], ["order"]),
    "/api/~/attention/": ([], [*_REVIEW, "predicted", "label", "confidence"]),
    "/~/posts/one/": (["id"], []),
    "/api/~/places/mentions/": (["post"], []),
    "/~/places/names/": (["start of a place"], []),
    "/api/~/places/names/": (["start of a name"], []),
    "/~/files/export/": (["author"], []),
    "/api/~/export/": (["author"], []),
}
_EMOJI = re.compile("[\U0001f300-\U0001f64f]")
_LINK = re.compile(r"https?://t\.co/\w{10}")


class Draws:
    def __init__(self, project: Project, seed: int) -> None:
        self.project, self.pick = project, random.Random(seed)
        ids = [str(self.pick.randrange(project.tally.posts)) for _ in range(1000)]
        self.posts = list(project.posts.filter(external_id__in=ids).order_by("pk"))
        named = project.mentions.filter(wording__in=[each.wording_id for each in self.posts])
        self.places = [each.place for each in named.select_related("place") if each.place]
        self.classes = [each.name for each in project.active_classes()]
        self.filters = self._filters()

    def cases(self, route: Route, pairs: int) -> Iterator[list[str]]:
        """The names of the filters in each request."""
        always, others = FILTERS.get(route.path, ([], []))
        yield always
        yield from ([*always, name] for name in others)
        keys = {name: set(self.filters[name]()) for name in others}
        searches = {"query", "like", "question"}
        apart = [
            [*always, one, other]
            for one, other in combinations(others, 2)
            if not (keys[one] & keys[other] or {one, other} <= searches)
        ]
        yield from self.pick.sample(apart, min(pairs, len(apart) // 2))

    def query(self, names: list[str]) -> Query:
        return {key: value for name in names for key, value in self.filters[name]().items()}

    def post(self) -> Post:
        return self.pick.choice(self.posts)

    def _terms(self, count: int) -> str:
        while len(terms := text_index.terms(self.post().text)) < count + 3:
            pass
        start = self.pick.randrange(len(terms) - count + 1)
        return " ".join(terms[start : start + count])

    def _found(self, pattern: re.Pattern[str]) -> str:
        return self.pick.choice([hit for each in self.posts for hit in pattern.findall(each.text)])

    def _hour(self) -> Query:
        start = stream.START + stream.SPAN * self.pick.random()
        return {"since": start.isoformat(), "until": (start + timedelta(hours=1)).isoformat()}

    def _filters(self) -> dict[str, Callable[[], Query]]:
        one = self.pick.choice
        return {
            "word": lambda: {"text": self._terms(1)},
            "common word": lambda: {"text": one(["typhoon", "hagupit", "philippines", "the"])},
            "phrase": lambda: {"text": f'"{self._terms(2)}"'},
            "mention": lambda: {"text": f"@{self.post().author}"},
            "link": lambda: {"text": self._found(_LINK)},
            "emoji": lambda: {"text": self._found(_EMOJI)},
            "until": lambda: {"until": self._hour()["until"]},
            "hour": self._hour,
            "author": lambda: {"author": self.post().author},
            "place": lambda: {"place": one(self.places).code},
            "region": lambda: {"place": one(self.places).codes[:2][-1]},
            "level": lambda: {"level": one([1, 2])},
            "label": lambda: {"label": one(self.classes)},
            "predicted": lambda: {"predicted": one(self.classes)},
            "classed": lambda: {"classed": one(self.classes)},
            "confidence": lambda: {
                one(["min_confidence", "max_confidence"]): one([0.4, 0.7, 0.95])
            },
            "priority": lambda: {"priority": one(["low", "high", "critical"])},
            "annotator": lambda: {"annotator": f"annotator{self.pick.randrange(20)}"},
            "state": lambda: {"state": one(list(search.STATES))},
            "split": lambda: {"split": one(["train", "valid", "test"])},
            "language": lambda: {"language": one(["en", "es", "it", "fil", "fr", "und"])},
            "far page": lambda: {"page": self.pick.randrange(2, 2000)},
            "query": lambda: {"query": self._terms(3) + " help"},
            "like": lambda: {"like": self.post().external_id},
            "question": lambda: {"question": one(["damage", "casualties", "shelters"])},
            "alerts": lambda: {"least": "alert"},
            "resolved": lambda: {"state": "resolved"},
            "show": lambda: {"show": one(list(review.SHOWS))},
            "order": lambda: {"order": one(list(review.ORDERS))},
            "with phrase": lambda: {"phrase": self._terms(2)},
            "id": lambda: {"id": self.post().external_id},
            "post": lambda: {"post": self.post().external_id},
            "start of a place": lambda: {"place": one(self.places).name[:2]},
            "start of a name": lambda: {"name": one(self.places).name[:2]},
        }
