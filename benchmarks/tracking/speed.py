"""Posts a second on one core, from raw text to verdict, and memory as a stream goes on.

Each run is a process of its own, so that no word has been seen before. Times are processor time.
"""

import multiprocessing
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from annotation import words
from benchmarks.tracking import baselines, quality, streams
from benchmarks.tracking.streams import Stream
from learning import encoders
from monitoring.tracking.tracker import Tracker

ENCODED_ALONE = 500
STRETCH, STRETCHES = 100_000, 4


def main(data: Path, home: Path) -> None:
    for name, run in {
        "Keywords": _keywords,
        "The paper's method, scaled": _paper,
        "Graphs": _graphs,
        "Graphs and encoder": _with_encoder,
        "Encoding every post": _encoder_alone,
    }.items():
        print(f"| {name} | {_apart(run, data, home):,.0f} posts/s |", flush=True)
    _apart(_long_stream, data, home)


def _apart(run: Callable[[Path, Path], Any], data: Path, home: Path) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(run, data, home).result()


def _rate(method: quality.Method, data: Path) -> float:
    both: list[Stream] = list(streams.test(data))
    started = time.process_time()
    count = sum(len(method(stream)) for stream in both)
    return count / (time.process_time() - started)


def _keywords(data: Path, home: Path) -> float:
    return _rate(baselines.keywords, data)


def _paper(data: Path, home: Path) -> float:
    return _rate(baselines.paper_scaled, data)


def _graphs(data: Path, home: Path) -> float:
    return _rate(quality.tracked, data)


def _with_encoder(data: Path, home: Path) -> float:
    embed = encoders.embedder(encoders.DEFAULT, home / "encoders")
    return _rate(lambda stream: quality.tracked(stream, embed), data)


def _encoder_alone(data: Path, home: Path) -> float:
    embed = encoders.embedder(encoders.DEFAULT, home / "encoders")
    return _rate(lambda it: list(embed(list(map(words.tokens, it.texts[:ENCODED_ALONE])))), data)


def _long_stream(data: Path, home: Path) -> None:
    """Sandy's stream again and again, each post with a link and a word that are new."""
    stream = next(streams.test(data))
    tracker = Tracker.seeded(stream.seeds)
    texts = (
        f"{stream.texts[number % len(stream.texts)]} w{number:x} https://t.co/{number}"
        for number in range(STRETCH * STRETCHES)
    )
    for stretch in range(1, STRETCHES + 1):
        some, started = list(islice(texts, STRETCH)), time.process_time()
        tracker.scores(some)
        rate = STRETCH / (time.process_time() - started)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        state = len(orjson.dumps(tracker.memory.as_json())) / 1024
        print(f"| {stretch * STRETCH:,} | {rate:,.0f} posts/s | {peak:.0f} MB | {state:.0f} KB |")
