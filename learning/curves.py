"""Simulated learning curves, averaged over seeds and shown as a table or a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from statistics import fmean, pstdev
from typing import IO, TypedDict

from jobs.problem import Problem
from learning.simulation import Point

PICTURES = (".svg", ".png", ".pdf")
_BAR = 40


@dataclass(frozen=True)
class Run:
    strategy: str
    seed: int
    curve: list[Point]


class Mean(TypedDict):
    labels: int
    rationales: float
    macro_f1: float
    macro_f1_spread: float  # the standard deviation over seeds
    token_f1: float | None


Means = Mapping[str, Sequence[Mean]]


def means(runs: Sequence[Run]) -> dict[str, list[Mean]]:
    """Each strategy's curve. Its runs must have stopped at the same numbers of labels."""
    by_strategy: dict[str, list[list[Point]]] = {}
    for run in runs:
        by_strategy.setdefault(run.strategy, []).append(run.curve)
    return {
        strategy: [_mean(points) for points in zip(*curves, strict=True)]
        for strategy, curves in by_strategy.items()
    }


def table(curves: Means) -> str:
    lines = []
    for strategy, curve in curves.items():
        lines += [strategy, "Labels  Rationales  Macro-F1"]
        for point in curve:
            line = f"{point['labels']:6,}  {point['rationales']:10,.0f}  {point['macro_f1']:8.3f}"
            if any(each["macro_f1_spread"] for each in curve):
                line += f" ± {point['macro_f1_spread']:.3f}"
            line += f"  {'█' * round(_BAR * point['macro_f1']):·<{_BAR}}"
            if point["token_f1"] is not None:
                line += f"  Token-F1 {point['token_f1']:.3f}"
            lines.append(line)
        lines.append("")
    return "\n".join(lines[:-1])


def check_plot(path: Path) -> None:
    """Refuse now what would fail only after the whole simulation."""
    if path.suffix.lower() not in PICTURES:
        raise Problem(f"Can't draw {path.name}: end its name with {', '.join(PICTURES)}.")
    if not path.parent.is_dir():
        raise Problem(f"Can't write {path}: there is no folder {path.parent}.")


def plot(curves: Means, file: IO[bytes], suffix: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for (name, curve), dashes in zip(curves.items(), cycle(["-", "--", "-.", ":"]), strict=False):
        labels = [point["labels"] for point in curve]
        scores = [point["macro_f1"] for point in curve]
        (line,) = axes.plot(labels, scores, dashes, marker=".", label=name)
        low, high = ([p["macro_f1"] + s * p["macro_f1_spread"] for p in curve] for s in (-1, 1))
        axes.fill_between(labels, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set(xlabel="Labels", ylabel="Macro-F1 on the test posts", xlim=0)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(file, format=suffix[1:].lower(), dpi=150)


def _mean(points: Sequence[Point]) -> Mean:
    token_scores = [each.token_f1 for each in points if each.token_f1 is not None]
    return Mean(
        labels=points[0].labels,
        rationales=fmean(each.rationales for each in points),
        macro_f1=fmean(each.macro_f1 for each in points),
        macro_f1_spread=pstdev(each.macro_f1 for each in points),
        token_f1=fmean(token_scores) if token_scores else None,
    )
