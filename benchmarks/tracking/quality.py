"""F1 of the posts kept from a stream that is read once, in order, with its labels hidden."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.metrics import f1_score, precision_recall_fscore_support

from benchmarks.tracking import baselines, streams
from benchmarks.tracking.streams import Stream
from benchmarks.tracking.vectors import Remembered
from learning.interface import Embed
from monitoring.tracking.tracker import Tracker

Method = Callable[[Stream], Sequence[bool]]
REVIEW_EVERY, REVIEWED = 500, 10


def tracked(stream: Stream, embed: Embed | None = None, batch: int = 2500) -> Sequence[bool]:
    tracker, texts = Tracker.seeded(stream.seeds, embed), stream.texts
    batches = (texts[start : start + batch] for start in range(0, len(texts), batch))
    return [score > 0 for some in batches for score in tracker.scores(some)]


def with_rescues(stream: Stream, embed: Embed | None = None) -> Sequence[bool]:
    """After each 500 posts, those on topic among the ten nearest misses are rescued.

    They still count as missed, so any gain is what the tracker learned from them.
    """
    tracker, kept = Tracker.seeded(stream.seeds, embed), []
    for start in range(0, len(stream.posts), REVIEW_EVERY):
        scores = np.array(tracker.scores(stream.texts[start : start + REVIEW_EVERY]))
        kept += (scores > 0).tolist()
        misses = [index for index in np.argsort(-scores) if scores[index] <= 0]
        for index in misses[:REVIEWED]:
            if stream.on_topic[start + index]:
                tracker.teach(stream.texts[start + index])
    return kept


def development(data: Path, home: Path) -> None:
    embed, of = Remembered(home), partial(streams.development, data)
    ours = {"graphs": tracked, "graphs and encoder": partial(tracked, embed=embed)}
    methods = {"keywords": baselines.keywords, "paper, scaled": baselines.paper_scaled, **ours}
    kinds = {
        "5% on topic": of(),
        **{f"{share:.0%} on topic": of(share=share) for share in (0.01, 0.2, 0.6, 1)},
        **{f"{seeds} seeds": of(seeds=seeds) for seeds in (10, 3)},
        "Personal posts only": of(personal=True),
        "100 posts of other disasters": of(rivals=100),
        "Spanish, beside another disaster": streams.spanish(data),
        "The start of the two test streams": streams.lent(data),
    }
    print("Mean F1 (and the worst event's)")
    _row("Streams", *methods)
    for kind, made in kinds.items():
        some = list(made)
        _row(kind, *(_summary(method, some) for method in methods.values()))
    for kind, method, made in [
        ("20% on topic, ten posts at a time", partial(tracked, batch=10), of(share=0.2)),
        ("3 seeds, with rescues", with_rescues, of(seeds=3)),
    ]:
        some = list(made)
        _row(kind, "", "", *(_summary(partial(method, embed=e), some) for e in (None, embed)))
    embed.save()


def test(data: Path, home: Path) -> None:
    embed = Remembered(home)
    methods: dict[str, Method] = {
        "Keywords from the seeds": baselines.keywords,
        "Keywords picked with hindsight": baselines.keywords_in_hindsight,
        "The paper's method, as published": baselines.paper,
        "The paper's method, scaled": baselines.paper_scaled,
        "Graphs": tracked,
        "Graphs and encoder": partial(tracked, embed=embed),
    }
    _row("Event", "Method", "Precision", "Recall", "F1", f"F1 after post {streams.LENT:,}")
    for stream in streams.test(data):
        for name, method in methods.items():
            kept = method(stream)
            whole = precision_recall_fscore_support(
                stream.on_topic, kept, average="binary", zero_division=0
            )
            unlent = f1_score(stream.on_topic[streams.LENT :], kept[streams.LENT :])
            _row(stream.event, name, *(f"{each:.3f}" for each in (*whole[:3], unlent)))
    embed.save()


def _summary(method: Method, some: Sequence[Stream]) -> str:
    scores = [f1_score(stream.on_topic, method(stream)) for stream in some]
    return f"{mean(scores):.3f} ({min(scores):.2f})"


def _row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)
