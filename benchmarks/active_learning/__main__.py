"""How few labels and rationales the queue needs, beside random order and the usual baseline.

    python -m benchmarks.active_learning DATA RESULTS.jsonl [--only NAME ...] [--jobs N]

Each finished run is added to the results file, and is not repeated by a later call.
"""

import argparse
import json
import multiprocessing
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import datasets
from benchmarks.active_learning.trials import BASELINE_LABELS, TRIALS, Case, run
from learning import encoders

Row = dict[str, Any]
SHOWN_LABELS = ("20", "50", "100", "200", "800")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--only", nargs="*", choices=TRIALS, default=list(TRIALS))
    parser.add_argument("--folds", nargs="+", type=int, default=datasets.FOLDS)
    parser.add_argument("--encoder", default=encoders.DEFAULT)
    parser.add_argument("--jobs", type=int, default=1, help="runs at once")
    options = parser.parse_args()

    options.results.touch()
    done = {(row["trial"], row["event"], row["seed"]) for row in read(options.results)}
    with (
        tempfile.TemporaryDirectory() as scratch,
        multiprocessing.get_context("spawn").Pool(options.jobs) as pool,
    ):
        jobs = [
            (name, Case(options.data, options.encoder, Path(scratch), event, fold, seed))
            for name in options.only
            for event, fold, seed in cases(name)
            if (name, event, seed) not in done and fold in options.folds
        ]
        for row in pool.imap_unordered(run, jobs):
            with options.results.open("a") as file:
                file.write(json.dumps(row) + "\n")
    print("\n".join(tables(read(options.results))))


def cases(name: str) -> Iterator[tuple[str, int, int]]:
    """Events, folds and seeds. No two runs on an event share a seed."""
    for repeat in range(TRIALS[name].seeds):
        for fold in datasets.FOLDS if TRIALS[name].events == datasets.EVENTS else [0]:
            for event in TRIALS[name].events:
                yield event, fold, repeat * len(datasets.FOLDS) + fold


def read(results: Path) -> list[Row]:
    return [json.loads(line) for line in results.read_text().splitlines()]


def tables(rows: Sequence[Row]) -> Iterator[str]:
    """Means, with the standard deviation over runs."""
    grouped: dict[str, dict[tuple[str, str], list]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(rows, key=lambda row: (row["event"], list(TRIALS).index(row["trial"]))):
        grouped[TRIALS[row["trial"]].table][row["event"], row["trial"]].append(row["figures"])
    for table, groups in grouped.items():
        shown = SHOWN_LABELS if table == "labels" else list(next(iter(groups.values()))[0])
        header = ["event", "trial", "runs", *shown]
        header += ["labels to match tf-idf"] if table == "labels" else []
        yield from ("", _line(header), _line(["---"] * len(header)))
        for (event, name), runs in groups.items():
            cells = [_mean([run[key] for run in runs if key in run]) for key in shown]
            if table == "labels":
                cells.append(_labels_to_match(runs, groups.get((event, "tf-idf"), [])))
            yield _line([event, name, str(len(runs)), *cells])


def _labels_to_match(runs: Sequence[Row], baseline: Sequence[Row]) -> str:
    """From where on the mean curve stays at or above the baseline's last score."""
    if not baseline:
        return ""
    target, answer = np.mean([run[str(BASELINE_LABELS)] for run in baseline]), "more"
    for labels in reversed(runs[0]):
        if np.mean([run[labels] for run in runs]) < target:
            break
        answer = labels
    return answer


def _mean(values: Sequence[float]) -> str:
    if not values:
        return ""
    digits = 3 if max(values) <= 1 else 0
    spread = f" ± {np.std(values, ddof=1):.{digits}f}" if len(values) > 1 else ""
    return f"{np.mean(values):.{digits}f}{spread}"


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    main()
