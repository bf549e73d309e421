"""What was measured, as tables with a column for each installation."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from benchmarks.scale.sites import Site

TARGET = 0.3  # seconds
WORTH_A_ROW = 0.1  # seconds


def tables(sites: Sequence[Site]) -> Iterator[str]:
    def table(title: str, rows: dict[str, list[str]]) -> Iterator[str]:
        yield f"\n| {title} | {' | '.join(map(str, sites))} |\n|---|{'--:|' * len(sites)}"
        yield from (f"| {name} | {' | '.join(cells)} |" for name, cells in rows.items())

    def rows(found: list[dict[str, Any]], cell: Callable[[Any], str]) -> dict[str, list[str]]:
        names = dict.fromkeys(name for each in found for name in each)
        return {name: [cell(e[name]) if e.get(name) else "" for e in found] for name in names}

    walks = [
        {route: [each["seconds"] for each in own] for route, own in site.kept("requests").items()}
        for site in sites
    ]
    firsts = [{route: own.pop(0) for route, own in walk.items() if own} for walk in walks]
    slow = {name for walk in walks for name, own in walk.items() if own and _p95(own) > WORTH_A_ROW}
    summaries = [_summary(walk) for walk in walks]
    yield from table("Requests", rows(summaries, str))
    shown = [{f"`{name}`": own for name, own in walk.items() if name in slow} for walk in walks]
    yield from table("p95, ms", rows(shown, lambda own: _milliseconds(_p95(own))))
    late = {name for first in firsts for name, seconds in first.items() if seconds > TARGET}
    shown = [{f"`{name}`": own for name, own in first.items() if name in late} for first in firsts]
    yield from table("The first request, ms", rows(shown, _milliseconds))
    yield from table("Fifty annotators", rows([_team(site.kept("team")) for site in sites], str))
    work = [site.kept("work") for site in sites]
    yield from table("Seconds", rows(work, "{:,.1f}".format))
    commands = [site.kept("commands") for site in sites]
    yield from table("Commands, seconds", rows(commands, lambda own: f"{own['seconds']:,.1f}"))
    yield from table("Memory, MB", rows(commands, lambda own: f"{own['memory'] / 1e6:,.0f}"))
    yield from table("The slowest save, ms", rows(commands, lambda own: _milliseconds(own["save"])))


def _summary(walk: dict[str, list[float]]) -> dict[str, str]:
    if not (every := [seconds for own in walk.values() for seconds in own]):
        return {}
    return {
        "Routes": str(len(walk)),
        "Requests": str(len(every)),
        "Median, ms": _milliseconds(np.median(every)),
        "p95, ms": _milliseconds(_p95(every)),
        "Slowest, ms": _milliseconds(max(every)),
        "Routes over 300 ms at p95": str(sum(_p95(own) > TARGET for own in walk.values() if own)),
    }


def _team(figures: dict[str, Any]) -> dict[str, str]:
    if not figures:
        return {}
    times = figures["milliseconds"]
    return {
        "Saves": str(len(times)),
        "Errors": str(len(figures["errors"])),
        "Median, ms": f"{np.median(times):,.0f}",
        "p95, ms": f"{_p95(times):,.0f}",
    }


def _p95(times: Sequence[float]) -> float:
    return float(np.percentile(times, 95))


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.0f}"
