"""The same scores when a model of other TREC-IS events weighs the posts by their priority."""

from pathlib import Path
from unittest.mock import patch

from benchmarks import trec_is
from benchmarks.briefings import projects, quality
from learning import vectors
from summarization import pool
from summarization.summarizers import choosing, methods, names, worth


def scores(data: Path, event: quality.Event) -> dict[str, float]:
    project = trec_is.without(data, trec_is.part_of(event.name, event.year))
    stored = projects.unlabelled(project, event.name, event.posts)
    method, embed = methods.METHODS[methods.DEFAULT], vectors.embedder(project)

    def briefing() -> float:
        posts = projects.briefable(project, stored)
        choice = choosing.choose(posts, event.limit, method, names.learn(posts), embed)
        return event.rouge([line.post for line in choice.lines])

    with patch.object(worth, "URGENCY_POWER", 0):
        without = briefing()
    everything = [each for each in pool.load(project, stored, {}) if each.tokens]
    return event.baselines(everything) | {"without priority": without, method.title: briefing()}


def main(data: Path) -> None:
    quality.main(data, scores)
