"""How well places are found, beside a plain look-up, and how long their pages take.

    TOCSIN_HOME=EMPTY_FOLDER python -m benchmarks.places quality DATA
    TOCSIN_HOME=EMPTY_FOLDER python -m benchmarks.places speed DATA

The rules were developed on half of the distinct texts, by a hash. The sample is the other half in
a seeded order, and `places-labels.json` has model-labelled places by position in that order: all
of them for the first `complete` texts, and from there to `judged`, only the matches that were
right. A place that the gazetteer lacks is null.
"""

import argparse
import json
import random
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import datasets, large_project  # which sets Django up

# isort: split
from django.db import connection
from django.test import Client
from scipy.stats import binomtest

from annotation import accounts, ingest, projects, words
from annotation.models import Place, PlaceName, Project
from annotation.places import gazetteers, lookup, mentions, naming, spelling, suggesting
from annotation.records import Record
from annotation.schemes import OCHA
from jobs.runner import silent
from tocsin import cli

EVENTS = {
    "Hagupit": ("stream/hagupit.jsonl", "Philippines"),
    "Nepal": ("rationales/nepal.jsonl", "Nepal"),
    "Chile": ("requests/chile-serviceable.jsonl", "Chile"),
    "Idai": ("humaid/cyclone_idai_2019-train.jsonl", "Mozambique, Zimbabwe, Malawi"),
}
SAMPLE, SIZE, LONGEST_NAME = 2000, 1_000_000, 6
PAGES = {
    "The Places page": "/projects/{}/places/",
    "The same, for a region and a class": "/projects/{}/places/?place=PH-08&label=irrelevant",
    "Counts from the API": "/api/projects/{}/places/",
    "Posts in a region": "/projects/{}/posts/?place=PH-08",
    "Posts in a town": "/projects/{}/posts/?place=Guiuan",
    "Triage in a region": "/api/projects/{}/triage/?place=PH-08",
    "Triage in a town": "/api/projects/{}/triage/?place=Guiuan",
    "Exporting the counts of every post": "/api/projects/{}/places/export/",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["quality", "speed"])
    parser.add_argument("data", type=Path)
    asked = parser.parse_args()
    cli.migrate()
    (quality if asked.what == "quality" else speed)(asked.data)


def quality(data: Path) -> None:
    labels = json.loads(Path(__file__).with_name("places-labels.json").read_bytes())
    for event, given in labels.items():
        project, texts = sample(data, event)
        by_code = {each.code: each for each in lookup.places(project)}
        right = {int(at): [by_code.get(c) for c in codes] for at, codes in given["places"].items()}
        named = [each for at, own in right.items() if at < given["complete"] for each in own]
        ours, plain = found(project)[: given["judged"]], list(looked_up(project, texts))
        hits = _hits([[each for each in own if each] for own in ours], right)
        print(f"{event}, where the posts suggest “{suggesting.of_project(project)}”")
        print(f"  precision over {len(ours)} texts: {_share(sum(hits), len(hits))}")
        print(f"  left ambiguous: {sum(own.count(None) for own in ours)}")
        for name, places in (("Tocsin", ours), ("plain look-up", plain)) if named else ():
            first = [[each for each in own if each] for own in places[: given["complete"]]]
            hits = _hits(first, right)
            recalled = sum(
                _hits([right.get(at, []) for at in range(len(first))], dict(enumerate(first)))
            )
            print(f"  {name}, in the first {len(first)} texts")
            print(f"    precision: {_share(sum(hits), len(hits))}")
            print(f"    recall of the gazetteer's: {_share(recalled, sum(map(bool, named)))}")
            print(f"    recall of all places: {_share(recalled, len(named))}")


def sample(data: Path, event: str) -> tuple[Project, list[str]]:
    file, area = EVENTS[event]
    distinct: dict[str, str] = {}
    for post in datasets.read(data / file):
        distinct.setdefault(" ".join(words.tokens(post["text"])), post["text"])
    texts = [text for tokens, text in distinct.items() if zlib.crc32(tokens.encode()) % 2]
    random.Random(0).shuffle(texts)
    project = projects.find(event) or projects.create(event, accounts.owner(), OCHA)
    ingest.store(project, [Record(str(at), text) for at, text in enumerate(texts[:SAMPLE])])
    gazetteers.use_areas(project, area, silent)
    mentions.catch_up(project)
    return project, texts[:SAMPLE]


def found(project: Project) -> list[list[Place | None]]:
    ids = list(project.posts.order_by("pk").values_list("wording", flat=True))
    named = lookup.of_wordings(ids)
    return [[each.place for each in named[pk]] for pk in ids]


def looked_up(project: Project, texts: Sequence[str]) -> Iterator[list[Place]]:
    """The baseline: the longest of the same names, in any case, and of namesakes the largest."""
    names = PlaceName.objects.filter(project=project).select_related("place")
    largest = {each.key: each.place for each in names.order_by("place__population")}
    for text in texts:
        keys, at, own = [each.key for each in spelling.cut(text)], 0, {}
        while at < len(keys):
            phrases = (" ".join(keys[at : at + size]) for size in range(LONGEST_NAME, 0, -1))
            if key := next((each for each in phrases if each in largest), ""):
                own[key] = largest[key]
            at += key.count(" ") + 1
        yield list(own.values())


def _hits(places: Sequence[Sequence[Place | None]], among: dict[int, Any]) -> list[bool]:
    return [
        any(_same(each, other) for other in among.get(at, ()))
        for at, own in enumerate(places)
        for each in own
    ]


def _same(one: Place | None, other: Place | None) -> bool:
    """A town and the district of its name around it count as one."""
    if not (one and other):
        return False
    nested = one.code in other.codes or other.code in one.codes
    return nested and bool(naming.keys(one.name) & naming.keys(other.name))


def _share(count: int, total: int) -> str:
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return f"{count / total:.2f} ({count} of {total}; {low:.2f} to {high:.2f})"


def speed(data: Path) -> None:
    project = projects.find(f"posts {SIZE}") or large_project.filled_project(data, SIZE)
    print(f"| On {connection.vendor} | Time |\n|---|---:|")
    gazetteers.use_areas(project, "Philippines", silent)
    reading = _timed(mentions.catch_up, project)
    print(f"| Reading {project.tally.wordings:,} distinct texts | {reading:.1f} s |")
    client = Client(headers={"host": "localhost"})
    client.force_login(accounts.owner())

    def request(url: str) -> None:
        assert client.get(url.format(project.slug)).status_code == 200

    for name, url in PAGES.items():
        print(f"| {name} | {1000 * median(_timed(request, url) for _ in range(5)):,.0f} ms |")


def _timed(work: Callable[..., Any], *arguments: Any) -> float:
    """On SQLite, the processor's time, which holds the database's too."""
    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter
    started = clock()
    work(*arguments)
    return clock() - started


if __name__ == "__main__":
    main()
