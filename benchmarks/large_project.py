"""A project of spliced posts with random predictions, for timing. Importing it sets Django up."""

import random
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from benchmarks import datasets
from tocsin import cli

cli.set_up()

from django.db import transaction  # noqa: E402

from annotation import accounts, bulk, ingest, projects, signs, text_index  # noqa: E402
from annotation.models import Project  # noqa: E402
from annotation.records import Answer, Record  # noqa: E402
from annotation.schemes import OCHA  # noqa: E402
from learning.models import ModelVersion, Prediction  # noqa: E402

POSTS_PER_TEXT, TEXTS_PER_LABEL, BATCH = 3, 60, 5000
START = datetime(2026, 1, 1, tzinfo=UTC)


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
