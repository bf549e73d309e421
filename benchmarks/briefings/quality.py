"""ROUGE-1 of overall briefings against ISSumSet's summaries, beside baselines in the same run."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from benchmarks import datasets
from benchmarks.briefings import baselines, projects
from benchmarks.trec_is import CHOSEN_ON, HELD_OUT
from jobs.runner import silent
from learning import vectors
from summarization import pool
from summarization.summarizers import choosing, methods, names, terms, timeline
from summarization.summarizers.candidates import Candidate

SEEDS = 20
BASELINES = ("random", "LexRank", "COWTS")

_NOT_SCORED = re.compile(r"https?://\S*|@\w+")
_SCORER = RougeScorer(["rouge1"], use_stemmer=True)


@dataclass
class Event:
    name: str
    year: str
    posts: list[datasets.Post]
    reference: list[str]

    @property
    def limit(self) -> int:
        return sum(map(terms.word_count, self.reference))

    def by_chance(self, posts: Sequence[Candidate]) -> float:
        draws = (baselines.by_chance(posts, self.limit, seed) for seed in range(SEEDS))
        return float(np.mean([self.rouge(each) for each in draws]))

    def baselines(self, posts: Sequence[Candidate]) -> dict[str, float]:
        return {
            "random": self.by_chance(posts),
            "LexRank": self.rouge(baselines.lexrank(posts, self.limit)),
            "COWTS": self.rouge(baselines.cowts(posts, self.limit)),
        }

    def rouge(self, chosen: Sequence[Candidate]) -> float:
        reference, summary = (
            _NOT_SCORED.sub(" ", "\n".join(texts))
            for texts in (self.reference, [each.text for each in chosen])
        )
        return 100 * _SCORER.score(reference, summary)["rouge1"].fmeasure


def events(data: Path) -> Iterator[Event]:
    for year in (CHOSEN_ON, HELD_OUT):
        posts = datasets.read(data / "triage" / f"trecis-{year}.jsonl")
        texts = {post["id"]: post["text"] for post in posts}
        for summary in datasets.read(data / "summaries" / f"issumset-{year}.jsonl"):
            own = [post for post in posts if post["event"] == summary["event"]]
            yield Event(summary["event"], year, own, [texts[id] for id in summary["post_ids"]])


def scores(data: Path, event: Event) -> dict[str, float]:
    project = projects.after_nepal(data)
    stored = projects.unlabelled(project, event.name, event.posts)
    limit = event.limit
    posts, embed = projects.briefable(project, stored), vectors.embedder(project)
    pool.add_pairs(posts, silent)
    known = names.learn(posts)
    everything = [each for each in pool.load(project, stored, {}) if each.tokens]

    def by(method: str, own: Sequence[Candidate] = posts) -> float:
        choice = choosing.choose(own, limit, methods.METHODS[method], known, embed)
        return event.rouge([line.post for line in choice.lines])

    steps = timeline.write(everything, limit, project.zone, names.learn(everything))
    return {
        **event.baselines(everything),
        "Inc, with no model": event.rouge([line.post for s in steps for line in s.choice.lines]),
        "random, of the model's relevant posts": event.by_chance(posts),
        **{method.title: by(name) for name, method in methods.METHODS.items()},
        "the default, with no rationales": by(
            methods.DEFAULT, [replace(each, rationale=None) for each in posts]
        ),
    }


def main(data: Path, scores: Callable[[Path, Event], dict[str, float]] = scores) -> None:
    every, rows = list(events(data)), []
    for event in every:
        rows.append(scores(data, event))
        print(event.name, *(f"{score:.1f}" for score in rows[-1].values()), flush=True)
    table = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    years = np.array([event.year for event in every])
    groups = {CHOSEN_ON: years == CHOSEN_ON, HELD_OUT: years == HELD_OUT, "all": years != ""}

    print("\n| ROUGE-1 F |", " | ".join(f"{g} ({own.sum()})" for g, own in groups.items()), "|")
    print("|---" * (1 + len(groups)) + "|")
    for name, values in table.items():
        print(
            f"| {name} |", " | ".join(f"{values[own].mean():.1f}" for own in groups.values()), "|"
        )
    ours = table[methods.METHODS[methods.DEFAULT].title]
    for group, own in groups.items():
        best = max(BASELINES, key=lambda name: table[name][own].mean())
        leads = (ours - table[best])[own]
        resampled = np.random.default_rng(0).choice(leads, (10_000, len(leads))).mean(axis=1)
        low, high = np.percentile(resampled, [2.5, 97.5])
        print(
            f"{group}: the default leads {best} by {leads.mean():.1f} ({low:.1f} to {high:.1f}), "
            f"and on {(leads > 0).sum()} of {len(leads)} events"
        )
