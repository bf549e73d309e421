"""Whole page requests in projects whose posts are all distinct, beside reading every vector."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np
from django.db import connection
from django.test import Client

from annotation import accounts, projects
from annotation.models import Project
from benchmarks.scale import stream
from benchmarks.scale.project import add_vectors
from jobs.runner import silent
from learning import encoders
from monitoring.questions.ready import CHATTER, READY
from monitoring.search import ranking, shelves
from monitoring.search.index import Index
from monitoring.search.scoring import Probe
from tests.installation import TOCSIN

REAL_VECTORS, TOP = 2000, 20
PAGES = {
    "A query": "query=people trapped on a roof",
    "A query of common words": "query=typhoon hagupit philippines",
    "A query with a phrase": 'query=warning "storm surge"',
    "More like a post": "like=7",
    "A standing question": "question=damage",
    "A query, among an author's posts": "query=need water&author=account7000",
    "A query, among the unlabelled": "query=need water&state=unlabelled",
    "A query, in one day": "query=need water&until=2026-01-01",
}


def main(data: Path, sizes: Sequence[int]) -> None:
    client = Client(headers={"host": "localhost"})
    client.force_login(accounts.owner())

    def timed(work: Callable[[], object]) -> float:
        started = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - started)

    def get(url: str) -> None:
        page = client.get(url)
        assert page.status_code == 200
        assert "notice bad" not in page.text

    columns = []
    for size in sizes:
        project = projects.find(f"distinct {size}") or _filled(data, size)
        column = {}
        for name, query in PAGES.items():
            request = partial(get, f"/projects/{project.slug}/posts/?{query}")
            column[name] = f"{median([timed(request) for _ in range(6)][1:]):,.0f} ms"
        shelves._kept.clear()
        first = partial(get, f"/projects/{project.slug}/posts/?{PAGES['A query']}")
        column["A query, with no shelf in memory"] = f"{timed(first):,.0f} ms"
        columns.append(column | _beside_every_vector(project))
    print(f"| On {connection.vendor} | {' | '.join(f'{size:,} texts' for size in sizes)} |")
    print(f"|---|{'---:|' * len(sizes)}")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column[name] for column in columns)} |")


def _beside_every_vector(project: Project) -> dict[str, str]:
    index, started = Index(project), time.perf_counter()
    ids, matrix = index.vectors(list(project.wordings.values_list("pk", flat=True)))
    np.argpartition(matrix @ matrix[0], -TOP)
    seconds = time.perf_counter() - started

    def kept(probe: Probe) -> float:
        best = ids[np.argsort(-probe.scores(matrix, np.zeros(len(ids))))[:TOP]]
        return np.isin(best, [hit.wording for hit in ranking.best(index, probe, None, TOP)]).mean()

    queries = [Probe([index.embed(each.templates[:1])]) for each in READY]
    asked = [
        Probe([index.embed(part) for part in each.groups], index.embed(CHATTER), feedback=True)
        for each in READY
    ]
    return {
        "Baseline: reading every vector": f"{1000 * seconds:,.0f} ms",
        f"Of its best {TOP}, found by a query": f"{mean(map(kept, queries)):.1%}",
        f"Of its best {TOP}, found by a question": f"{mean(map(kept, asked)):.1%}",
    }


def _filled(data: Path, size: int) -> Project:
    with tempfile.TemporaryDirectory() as folder:
        file = stream.write(Path(folder), data, size, posts_per_text=1)
        subprocess.run([*TOCSIN, "import", f"distinct {size}", file], check=True)
    project = projects.named(f"distinct {size}")
    projects.change(project, encoder=encoders.DEFAULT)
    add_vectors(project, data, REAL_VECTORS)
    shelves.update(project, silent)
    return project
