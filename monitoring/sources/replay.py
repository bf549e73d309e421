"""A file played as if its posts were being written now, at any speed: for drills and the demo."""

import math
import tempfile
import time
from collections.abc import Generator
from dataclasses import replace

import orjson
from django.core.files import File

from annotation.reading.reader import Reader
from jobs import storage
from jobs.problem import Problem
from monitoring.models.sources import Source
from monitoring.sources import files
from monitoring.sources.haul import MOST_POSTS, Haul

SECONDS = 1  # between turns
# The replay's clock stops when it is paused or the server is off: no turn counts for longer.
LONGEST_TICK = 10


def prepare(source: Source) -> None:
    if not (math.isfinite(source.speed) and source.speed > 0):
        raise Problem("The speed must be above 0. At 1, posts come as they did; at 60, far faster.")
    source.name = f"{source.address} at {source.speed:g}×"


def upload(source: Source) -> str:
    return f"{source.files}/upload"


def script(source: Source) -> str:
    """Deleting posts replaces it by one in which their lines hold null."""
    return f"{source.files}/{source.cursor.get('script', 'script.jsonl')}"


def reader(source: Source) -> Reader:
    return files.reader(source, storage.local_file(upload(source)), source.address)


def read(source: Source) -> Generator[Haul, None, None]:
    """The cursor has the place in the script, and the seconds played by the last turn."""
    now = time.time()
    haul = Haul({}, SECONDS)
    if not source.cursor:
        _write_script(source, haul)
    tick = min(max(now - source.cursor.get("at", now), 0), LONGEST_TICK)
    played = min(source.cursor.get("played", 0) + tick * source.speed, 1e12)
    path = storage.local_file(script(source))
    with path.open("rb") as lines:
        place, size = lines.seek(source.cursor.get("place", 0)), path.stat().st_size
        for line in lines:
            second, fields = orjson.loads(line)
            if second > played or len(haul.posts) == MOST_POSTS:
                haul.wait = SECONDS if second > played else 0
                break
            place += len(line)
            haul.posts += filter(None, [fields and haul.record(fields)])
    haul.cursor = source.cursor | {"place": place, "played": played, "at": now}
    haul.progress, haul.finished = place / max(size, 1), place == size
    yield haul


def _write_script(source: Source, haul: Haul) -> None:
    """Each post with its second, in order. Labels stay behind, as a live post has none."""
    timed: list[tuple[float, bytes]] = []
    with reader(source) as posts:
        files.note_refusals(haul, posts.name, posts.check().report)
        # A post with no time comes a second after the one before it.
        dated = (each.created_at for each in files.records(posts) if each.created_at)
        moment = first.timestamp() if (first := next(dated, None)) else 0
        for record in files.records(posts):
            moment = record.created_at.timestamp() if record.created_at else moment + 1
            timed.append((moment, orjson.dumps(replace(record, answers=[], split="").as_json())))
    timed.sort(key=lambda each: each[0])
    with tempfile.TemporaryFile() as lines:
        lines.writelines(b"[%f,%s]\n" % (moment - timed[0][0], post) for moment, post in timed)
        storage.save(script(source), File(lines))
