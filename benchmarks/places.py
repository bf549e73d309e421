"""How well places are found, beside a plain look-up.

    TOCSIN_HOME=EMPTY_FOLDER python -m benchmarks.places DATA

The rules were developed on half of the distinct texts, by a hash. The sample is the other half in
a seeded order, and `places-labels.json` has model-labelled places by position in that order: all
of them for the first `complete` texts, and from there to `judged`, only the matches that were
right. A place that the gazetteer lacks is null.
"""

import argparse
import json
import random
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from scipy.stats import binomtest

from benchmarks import datasets
from tocsin import cli

cli.set_up()

from annotation import accounts, ingest, projects, words  # noqa: E402
from annotation.models import Place, PlaceName, Project  # noqa: E402
from annotation.places import gazetteers, lookup, mentions, naming, spelling, suggesting  # noqa: E402
from annotation.records import Record  # noqa: E402
from annotation.schemes import OCHA  # noqa: E402
from jobs.runner import silent  # noqa: E402

EVENTS = {
    "Hagupit": ("stream/hagupit.jsonl", "Philippines"),
    "Nepal": ("rationales/nepal.jsonl", "Nepal"),
    "Chile": ("requests/chile-serviceable.jsonl", "Chile"),
    "Idai": ("humaid/cyclone_idai_2019-train.jsonl", "Mozambique, Zimbabwe, Malawi"),
}
SAMPLE, LONGEST_NAME = 2000, 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    asked = parser.parse_args()
    cli.migrate()
    quality(asked.data)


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


if __name__ == "__main__":
    main()
