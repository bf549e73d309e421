"""Which T5 writes the best drafts, on the five smallest events of 2018."""

from pathlib import Path

from benchmarks.briefings import drafts, quality
from benchmarks.trec_is import CHOSEN_ON

WRITERS = ("google-t5/t5-small", "google/flan-t5-small", "google/flan-t5-base")


def main(data: Path) -> None:
    events = [each for each in quality.events(data) if each.year == CHOSEN_ON]
    smallest = sorted(events, key=lambda each: len(each.posts))[:5]
    drafts.table(data, smallest, [(name, False) for name in WRITERS])
