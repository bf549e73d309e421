"""What hints are worth: a post's type of information, with who is speaking as the hint.

    python -m benchmarks.hints DATA OUT [--posts 1000] [--seeds 0 1 2] [--answers 0 100 500 1000]

The posts are CrisisLexT26's, in all its languages. Each seed draws its own training posts, and
every model of that seed learns from the same labels. No test post has a hint. OUT keeps the scores,
so a second run does only what is missing.
"""

import argparse
import json
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import datasets
from learning import metrics, neural
from learning.encoders.runtime import per_text
from learning.interface import Dataset, Example

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FILES = ("t26-english.jsonl", "t26-other.jsonl")
TEST_POSTS, GUESSED_POSTS = 1500, 300
BASELINE = "fac-bert"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--posts", type=int, default=1000, help="how many to train on")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--answers", type=int, nargs="+", default=[0, 100, 500, 1000])
    parser.add_argument("--encoder", default=ENCODER)
    parser.add_argument("--layers", type=int, help="how many of its lowest to keep")
    parser.add_argument("--epochs", type=int, help="by default, as in a project")
    options = parser.parse_args()
    if max(options.answers) > options.posts:
        parser.error("There can't be more answers than training posts.")

    options.out.mkdir(parents=True, exist_ok=True)
    setup = (Path(options.encoder).name, options.layers, options.epochs, options.posts)
    results = options.out / f"{'-'.join(map(str, setup))}.json"
    scores = json.loads(results.read_bytes()) if results.exists() else {}
    pool, test = split(options.data)
    trials = {BASELINE: (BASELINE, 0)} | {f"mlian {n}": ("mlian", n) for n in options.answers}
    for seed in options.seeds:
        for trial, (kind, answers) in trials.items():
            if str(seed) not in scores.setdefault(trial, {}):
                data = drawn(pool, options.posts, answers, seed)
                settings = neural.Settings(options.encoder, options.layers, seed, options.epochs)
                scores[trial][str(seed)] = run(kind, data, settings, test)
                results.write_text(json.dumps(scores, indent=2))
    show(scores, test)


def split(folder: Path) -> tuple[Dataset, list[Example]]:
    """The distinct texts that have a type and a source: those to draw from, and the test posts."""
    every = [post for name in FILES for post in datasets.read(folder / "languages" / name)]
    posts = [post for post in every if "label" in post and "source" in post]
    classes = datasets.classes_of(posts)
    examples = (replace(datasets.example(post, classes), hint=post["source"]) for post in posts)
    distinct = list({example.tokens: example for example in examples}.values())
    shuffled = [distinct[row] for row in np.random.default_rng(0).permutation(len(distinct))]
    return Dataset(classes, shuffled[TEST_POSTS:]), shuffled[:TEST_POSTS]


def drawn(pool: Dataset, posts: int, answers: int, seed: int) -> Dataset:
    rows = np.random.default_rng(seed).permutation(len(pool.train))[:posts]
    train = [pool.train[row] for row in rows]
    return replace(pool, train=train[:answers] + [replace(e, hint="") for e in train[answers:]])


def run(
    kind: str, data: Dataset, settings: neural.Settings, test: Sequence[Example]
) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        neural.train(kind, data, settings, Path(folder), lambda *_: None)
        seconds = time.process_time() - started
        model = neural.load(Path(folder))
    readings = model.read([example.tokens for example in test])
    right = [e.classes == reading.classes for e, reading in zip(test, readings, strict=True)]
    figures = {"Macro-F1": metrics.macro_f1(test, readings), "accuracy": float(np.mean(right))}
    if model.card.hints:
        figures["hints guessed"] = guessed(model, test[:GUESSED_POSTS])
    return figures | {"core-seconds": seconds}


def guessed(model: neural.NeuralModel, examples: Sequence[Example]) -> float:
    """The share of these posts whose hint the model guesses."""
    outputs = per_text(model.stages.runners[0], model.stages.cutter, [e.tokens for e in examples])
    guesses = [model.card.hints[words["guess"].sum(axis=0).argmax()] for words in outputs]
    return float(np.mean([guess == e.hint for guess, e in zip(guesses, examples, strict=True)]))


def show(scores: dict[str, dict[str, dict[str, float]]], test: Sequence[Example]) -> None:
    for trial, by_seed in scores.items():
        columns = defaultdict(list)
        for seed, figures in by_seed.items():
            gain = figures["Macro-F1"] - scores[BASELINE][seed]["Macro-F1"]
            for name, value in (figures | {"Macro-F1 over FAC-BERT": gain}).items():
                columns[name].append(value)
        print(f"{trial}, {len(by_seed)} seeds")
        for name, values in columns.items():
            print(f"  {name}: {np.mean(values):.3f} ({min(values):.3f} to {max(values):.3f})")
    _, counts = np.unique([e.hint for e in test[:GUESSED_POSTS]], return_counts=True)
    print(f"Always guessing the commonest hint: {counts.max() / counts.sum():.3f}")


if __name__ == "__main__":
    main()
