"""What it costs to find scoring's next batch, as a project grows. No model is run.

    TOCSIN_HOME=EMPTY_FOLDER [DATABASE_URL=EMPTY_DATABASE] python -m benchmarks.dealing

The model has read the newest nine tenths. The baseline asks outright for the newest unread ones.
"""

import statistics
import time
from collections.abc import Callable

from tocsin import cli

cli.set_up()
cli.migrate()

from django.db import connection  # noqa: E402

from annotation import accounts, projects  # noqa: E402
from annotation.models import Project, Tally, Wording  # noqa: E402
from annotation.schemes import Entry  # noqa: E402
from learning import predictions, serving, sweeps  # noqa: E402
from learning.models import Prediction, Sweep  # noqa: E402

SIZES = (30_000, 1_000_000)
REPEATS = 5


def multiply(row: Wording | Prediction, numbered: list[str], first: int, last: int) -> None:
    """Copy a row for each number from `first` to `last`, which goes into the `numbered` columns."""
    meta, quote = row._meta, connection.ops.quote_name
    columns = [each.column for each in meta.concrete_fields]
    values = ["n" if each in numbered else quote(each) for each in columns]
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE numbers (n) AS (SELECT {first} UNION ALL SELECT n + 1 FROM numbers "
            f"WHERE n < {last}) INSERT INTO {meta.db_table} ({', '.join(map(quote, columns))}) "
            f"SELECT {', '.join(values)} FROM numbers, {meta.db_table} "
            f"WHERE {meta.pk.column} = {row.pk}"
        )


def mostly_read(size: int, first: int) -> Project:
    project = projects.create(f"size-{size}", accounts.owner(), [Entry("a"), Entry("b")])
    ids = tuple(each.pk for each in project.active_classes())
    version = project.versions.create(number=1, kind="quick", live=True, class_ids=ids, revision=0)
    basis, last, unread = serving.live(project).basis, first + size - 1, first + size // 10
    wording = project.wordings.create(pk=first, digest=0, joined_tokens="word " * 15, split="train")
    multiply(wording, ["id", "digest"], first + 1, last)
    read = {"version": version, "basis": basis, "classes": ids[:1], "confidence": 1, "scores": {}}
    multiply(
        project.predictions.create(wording_id=unread, **read), ["wording_id"], unread + 1, last
    )
    Tally.objects.filter(pk=project.pk).update(wordings=size)
    sweeps.take(project.pk, "")
    Sweep.objects.filter(pk=project.pk).update(legs=[("newest", first, unread - 1)], held={})
    return project


def milliseconds(find: Callable[[], list[int]]) -> float:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        assert len(find()) == sweeps.BATCH
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def compare(project: Project) -> tuple[float, float]:
    def dealt() -> list[int]:
        Sweep.objects.filter(pk=project.pk).update(held={})  # as if the last batch had been read
        return sweeps.take(project.pk, "").ids

    stale = predictions.stale(serving.live(project), project.wordings.order_by("-pk"))
    asked = milliseconds(lambda: list(stale.values_list("pk", flat=True)[: sweeps.BATCH]))
    return milliseconds(dealt), asked


def main() -> None:
    print(f"| {connection.display_name} | A sweep, ms | Asking outright, ms |")
    for index, size in enumerate(SIZES):
        project = mostly_read(size, first=1 + sum(SIZES[:index]))
        if connection.vendor == "postgresql":
            connection.cursor().execute("ANALYZE")  # as its autovacuum soon would
        print("| {:,} | {:.0f} | {:.0f} |".format(size, *compare(project)))


if __name__ == "__main__":
    main()
