"""How long the pages that list posts take in a project of a million, beside one of a thousand.

    TOCSIN_HOME=EMPTY_FOLDER python -m benchmarks.posts_table DATA

Each time is the median of five whole requests, in this process. The predictions are random, since
only their number matters here.
"""

import argparse
import random
import time
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks import datasets
from tocsin import cli

cli.set_up()

from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402

from annotation import accounts, bulk, ingest, projects, signs, text_index  # noqa: E402
from annotation.models import Project  # noqa: E402
from annotation.records import Answer, Record  # noqa: E402
from annotation.schemes import OCHA  # noqa: E402
from learning.models import ModelVersion, Prediction  # noqa: E402

SIZES = (1000, 1_000_000)
POSTS_PER_TEXT, TEXTS_PER_LABEL, BATCH = 3, 60, 5000
START = datetime(2026, 1, 1, tzinfo=UTC)
PAGES = {
    "No filter": "posts/",
    "Page 1,000": "posts/?page=1000",
    "A common word": "posts/?text=typhoon",
    "A rare word": "posts/?text=helicopter",
    "A phrase": 'posts/?text="storm surge"',
    "A mention": "posts/?text=@account7",
    "Labelled as a class": "posts/?label=irrelevant",
    "Unlabelled": "posts/?state=unlabelled",
    "Predicted class": "posts/?predicted=irrelevant",
    "Confidence under 0.5": "posts/?max_confidence=0.5",
    "An author": "posts/?author=account7",
    "A word, a class and a day": "posts/?text=evacuation&predicted=irrelevant&until=2026-01-01",
    "The home page": "",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    cli.migrate()
    client = Client(headers={"host": "localhost"})
    client.force_login(accounts.owner())
    columns = []
    for size in SIZES:
        project = projects.find(f"posts {size}") or filled_project(data, size)
        columns.append([_time(client, f"/projects/{project.slug}/{p}") for p in PAGES.values()])
    print(f"| On {connection.vendor} | {' | '.join(f'{size:,} posts' for size in SIZES)} |")
    print("|---|---:|---:|")
    for name, *times in zip(PAGES, *columns, strict=True):
        print(f"| {name} | {' | '.join(f'{1000 * each:.0f} ms' for each in times)} |")


def _time(client: Client, url: str) -> float:
    times = []
    for _ in range(6):
        started = time.perf_counter()
        assert client.get(url).status_code == 200
        times.append(time.perf_counter() - started)
    return median(times[1:])


def filled_project(
    data: Path, size: int, name: str = "", posts_per_text: int = POSTS_PER_TEXT
) -> Project:
    project = projects.create(name or f"posts {size}", accounts.owner(), OCHA)
    texts, pick = list(islice(datasets.spliced(data), size // posts_per_text)), random.Random(0)
    for start in range(0, size, BATCH):
        records = []
        for number in range(start, min(start + BATCH, size)):
            at, nearby = START + timedelta(days=3) * number / size, number // posts_per_text
            text = texts[nearby - pick.randrange(min(nearby + 1, 500)) - 1]
            text = texts[number] if posts_per_text == 1 else text
            mention = f"RT @account{pick.randrange(size // 10)}: " if number % 2 else ""
            record = Record(str(number), mention + text, at)
            record.author = f"account{pick.randrange(size // 10)}"
            if number % (POSTS_PER_TEXT * TEXTS_PER_LABEL) == 0:
                record.answers = [Answer([pick.choice(OCHA).name])]
            records.append(record)
        ingest.store(project, records)
    text_index.catch_up()
    signs.catch_up(project)

    ids = [each.pk for each in project.active_classes()]
    version = ModelVersion.objects.create(
        project=project, number=1, kind="fac-bert", live=True, class_ids=ids, revision=0
    )
    scores = str({str(pk): 0.123456 for pk in ids}).replace("'", '"')
    names = ["wording_id", "classes", "confidence", "scores", "project_id", "version_id", "basis"]
    rows = [
        (pk, f",{pick.choice(ids)},", pick.betavariate(4, 1), scores, project.pk, version.pk, 0)
        for pk in project.wordings.values_list("pk", flat=True)
    ]
    with transaction.atomic():
        bulk.insert(Prediction, names, rows)
    return project


if __name__ == "__main__":
    main()
