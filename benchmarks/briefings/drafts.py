"""ROUGE-1 of written drafts, beside the briefings that they are written from."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from django.conf import settings

from annotation import imports, projects
from annotation.models import Project
from benchmarks.briefings import projects as benches
from benchmarks.briefings import quality
from benchmarks.trec_is import HELD_OUT
from jobs.runner import silent
from learning import serving, training, vectors
from summarization.drafts import composing, prose
from summarization.drafts.t5 import T5
from summarization.summarizers import choosing, methods, names, terms
from summarization.summarizers.candidates import Candidate


@cache
def after_nepal(data: Path) -> Project:
    """Its quick learner has seen the Nepal earthquake, and no other event."""
    if not projects.find("drafts"):
        imports.from_files("drafts", [data / "rationales" / "nepal.jsonl"])
    project = projects.named("drafts")
    if not serving.live_version(project):
        training.run_here(project, training.Options("quick"), silent)
    return project


def briefing(data: Path, event: quality.Event, words: int) -> list[Candidate]:
    project = after_nepal(data)
    posts = benches.briefable(project, benches.unlabelled(project, event.name, event.posts))
    method, embed = methods.METHODS[methods.DEFAULT], vectors.embedder(project)
    return [
        each.post for each in choosing.choose(posts, words, method, names.learn(posts), embed).lines
    ]


def scores(data: Path, event: quality.Event, writer: T5, clustered: bool) -> list[float]:
    chosen, began = briefing(data, event, event.limit), time.process_time()
    made = composing.compose(list(filter(None, map(_read, chosen))), writer, clustered)
    seconds = time.process_time() - began
    sentences = [each.text for paragraph in made.paragraphs for each in paragraph]
    words, dropped = sum(map(terms.word_count, sentences)), made.dropped
    print(f"  {event.name}: kept {len(sentences)}, dropped {dict(dropped)}", flush=True)
    return [
        event.rouge([replace(chosen[0], text=" ".join(sentences))]),
        event.rouge(briefing(data, event, max(words, 1))),
        event.rouge(chosen),
        100 * words / sum(each.length for each in chosen),
        100 * dropped.total() / max(dropped.total() + len(sentences), 1),
        seconds,
    ]


def table(data: Path, events: Sequence[quality.Event], rows: Sequence[tuple[str, bool]]) -> None:
    print("| | Draft | A briefing as short | Its briefing | Length, % | Dropped, % | CPU seconds |")
    for name, clustered in rows:
        writer = T5(name)
        means = np.mean([scores(data, each, writer, clustered) for each in events], axis=0)
        shape = "by cluster" if clustered else "plain"
        print(f"| {name}, {shape} |", " | ".join(f"{each:.1f}" for each in means), "|", flush=True)


def main(data: Path) -> None:
    """The shortest reference comes first, as the longest takes many minutes."""
    events = [each for each in quality.events(data) if each.year == HELD_OUT]
    for event in sorted(events, key=lambda each: each.limit):
        table(data, [event], [(settings.WRITER, False), (settings.WRITER, True)])


def _read(post: Candidate) -> str:
    return prose.of_post(post.text)
