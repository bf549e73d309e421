"""A small invented flood, whose classes a tiny model can tell apart."""

import random
from datetime import UTC, datetime, timedelta

from annotation import ingest
from annotation.records import Answer, Record

PHRASES = {
    "damage": ["bridge collapsed", "road washed away", "roof torn off", "power lines down"],
    "needs": ["need clean water", "send food please", "no medicine left", "need blankets"],
    "irrelevant": ["great match today", "new song out", "buy cheap shoes", "happy birthday"],
}
TOWNS = ["Orlo", "Vesna", "Karu", "Timber Quay", "Lannet", "Brisco", "Hale", "Navo", "Pell"]
OPENINGS = ["Just now", "Update", "Heard that", "This morning", "Tonight", "Reports say", "Look"]
START = datetime(2026, 3, 1, tzinfo=UTC)


def records(count, labelled=True, split="train", first=0):
    """Distinct posts an hour apart, with the ids p0, p1... The classes take turns."""
    made = []
    for number in range(first, first + count):
        pick = random.Random(number).choice
        label = list(PHRASES)[number % len(PHRASES)]
        opening, phrase = f"{pick(OPENINGS)}: ", pick(PHRASES[label])
        text = f"{opening}{phrase} in {pick(TOWNS)} ward {number}"
        answer = Answer([label], [(len(opening), len(opening) + len(phrase))])
        made.append(
            Record(
                id=f"p{number}",
                text=text,
                created_at=START + timedelta(hours=number),
                split=split,
                answers=[answer] if labelled else [],
            )
        )
    return made


def add(project, *texts, split="train"):
    """Store unlabelled posts with these texts, and return them."""
    first = project.posts.count()
    ids = [f"t{first + number}" for number in range(len(texts))]
    pairs = zip(ids, texts, strict=True)
    ingest.store(project, [Record(id=id, text=text, split=split) for id, text in pairs])
    return [project.posts.get(external_id=id) for id in ids]
