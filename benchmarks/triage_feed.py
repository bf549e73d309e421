"""How long the triage feed takes at a million posts, and how much of the exact order it finds.

    TOCSIN_HOME=EMPTY_FOLDER python -m benchmarks.triage_feed DATA

The project is that of `posts_table`, with random priorities. The baseline ranks every text.
"""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import posts_table  # which sets Django up

# isort: split
from django.db import connection, transaction
from django.test import Client

from annotation import accounts, projects
from annotation.models import Project
from learning.models import Prediction
from monitoring.triage import candidates, feed, items
from tocsin import cli

SIZE = 1_000_000
FILTERS = {
    "No filter": "",
    "Alerts only": "least=alert",
    "A class": "label=requests_or_urgent_needs",
    "A common word": "text=typhoon",
    "As of the second day": "until=2026-01-02",
    "An author": "author=account7",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    cli.migrate()
    project = projects.find(f"posts {SIZE}") or posts_table.filled_project(data, SIZE)
    _give_priorities(project)
    columns = [_measure(project, priorities) for priorities in (True, False)]
    print(f"| On {connection.vendor} | With priorities | Without |\n|---|---:|---:|")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column[name] for column in columns)} |")


def _measure(project: Project, priorities: bool) -> dict[str, str]:
    projects.change(project, priorities=priorities)
    member, client = project.members.get(), Client(headers={"host": "localhost"})
    client.force_login(accounts.owner())

    def request(query: str) -> None:
        assert client.get(f"/api/projects/{project.slug}/triage/?{query}").status_code == 200

    def exact() -> set[int]:
        every = project.wordings.values_list("pk", flat=True)
        ranked = feed.ranked(candidates.weighed(items.scale_of(project), every), now)
        return {each.wording_id for each in ranked[: feed.PAGE]}

    figures = {
        name: f"{median(_timed(request, query)[0] for _ in range(5)):.0f} ms"
        for name, query in FILTERS.items()
    }
    now = feed.clock(project)
    spent, best = _timed(exact)
    found = sum(item.post.wording_id in best for item in feed.page(member, feed.Filter()).items)
    return figures | {
        "Ranking every text": f"{spent:,.0f} ms",
        f"Of its first {feed.PAGE}, on the feed's first page": str(found),
    }


def _timed(work: Callable[..., Any], *arguments: str) -> tuple[float, Any]:
    started = time.process_time()
    result = work(*arguments)
    return 1000 * (time.process_time() - started), result


@transaction.atomic
def _give_priorities(project: Project) -> None:
    """About one in twenty is an alert."""
    pick, table = random.Random(0), Prediction._meta.db_table
    ids = project.predictions.order_by("pk").values_list("pk", flat=True)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {table} SET priority = %s WHERE wording_id = %s",
            [(pick.betavariate(2, 3.5), pk) for pk in ids],
        )


if __name__ == "__main__":
    main()
