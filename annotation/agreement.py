"""How far people agree. Plain arithmetic over units: what several people said of one text."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from annotation.settling import Opinion
from annotation.words import overlap_f1

Unit = Mapping[str, Opinion]  # by the person's name
Comparison = tuple[Opinion, Opinion]


@dataclass(frozen=True)
class Figures:
    """A figure is None when there is nothing to compute it from."""

    comparisons: int
    same_classes: float | None  # the share of comparisons
    alpha: float | None
    word_f1: float | None  # where both marked a rationale for the same classes


@dataclass(frozen=True)
class Agreement:
    units: int
    overall: Figures
    pairs: dict[tuple[str, str], Figures]
    people: dict[str, Figures]  # each against everyone else
    confused: list[tuple[int, int, int]]  # two class ids and how often, the commonest first


def measure(units: Collection[Unit]) -> Agreement:
    by_pair: defaultdict[tuple[str, str], list[Comparison]] = defaultdict(list)
    by_person: defaultdict[str, list[Comparison]] = defaultdict(list)
    confused: Counter[tuple[int, int]] = Counter()
    for unit in units:
        for one, other in combinations(sorted(unit), 2):
            both = (unit[one], unit[other])
            for compared in (by_pair[one, other], by_person[one], by_person[other]):
                compared.append(both)
            first, second = (set(each.classes) for each in both)
            confused.update((min(a, b), max(a, b)) for a in first - second for b in second - first)
    everything = [both for compared in by_pair.values() for both in compared]
    return Agreement(
        units=len(units),
        overall=_figures(everything, [list(unit.values()) for unit in units]),
        pairs={pair: _figures(compared, compared) for pair, compared in sorted(by_pair.items())},
        people={name: _figures(compared, compared) for name, compared in by_person.items()},
        confused=[(a, b, count) for (a, b), count in confused.most_common()],
    )


def alpha(units: Collection[Sequence[tuple[int, ...]]]) -> float | None:
    """Krippendorff's alpha over each unit's answers: 1 is full agreement, and 0 is chance.

    The distance between two answers is Jaccard's, which for one class each is the nominal one.
    """
    units = [unit for unit in units if len(unit) > 1]
    counts = Counter(answer for unit in units for answer in unit)
    expected = sum(n * m * _distance(a, b) for (a, n), (b, m) in combinations(counts.items(), 2))
    if not expected:
        return None
    observed = sum(
        sum(_distance(a, b) for a, b in combinations(unit, 2)) / (len(unit) - 1) for unit in units
    )
    return 1 - (counts.total() - 1) * observed / expected


def _distance(one: tuple[int, ...], other: tuple[int, ...]) -> float:
    return 1 - len(set(one) & set(other)) / len({*one, *other})


def _figures(compared: Sequence[Comparison], units: Sequence[Sequence[Opinion]]) -> Figures:
    alike = [(a, b) for a, b in compared if a.classes == b.classes]
    overlaps = [
        overlap_f1(a.rationale, b.rationale)
        for a, b in alike
        if a.rationale is not None and b.rationale is not None
    ]
    return Figures(
        comparisons=len(compared),
        same_classes=len(alike) / len(compared) if compared else None,
        alpha=alpha([[each.classes for each in unit] for unit in units]),
        word_f1=fmean(overlaps) if overlaps else None,
    )
