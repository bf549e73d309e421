"""Serviceable help requests in Spanish: five folds, alone, with teachers and with LambdaMART.

    python -m benchmarks.help_requests DATA OUT [--only quick alone taught] [--folds N ...]

OUT keeps each model and its scores, and a later run repeats none that it finds there.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from filelock import FileLock
from sklearn.model_selection import StratifiedGroupKFold

from annotation import schemes
from benchmarks import datasets
from learning import encoders, neural, quick, ranking, track_metrics
from learning.interface import ClassInfo, Dataset, Model
from learning.neural.card import CARD

ENCODER = encoders.MULTILINGUAL
CLASSES = [
    ClassInfo(
        each.name, each.description, tuple(each.keywords.split(", ")), True, (), each.actionable
    )
    for each in schemes.HELP_REQUESTS
]
SERVICEABLE = [each.actionable for each in CLASSES].index(True)
TEACHERS = ("requests/disaster-messages.jsonl", "languages/t26-other.jsonl")
MOST_TEACHER_POSTS = 1500
VALID_SHARE = 0.1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="*", default=["quick", "alone", "taught"])
    parser.add_argument("--folds", nargs="+", type=int, default=datasets.FOLDS)
    parser.add_argument("--layers", type=int, help="default: as `tocsin train` does")
    options = parser.parse_args()

    options.out.mkdir(parents=True, exist_ok=True)
    results = options.out / "scores.jsonl"
    results.touch()
    done = {(row["trial"], row["fold"]) for row in _rows(results)}
    for trial in options.only:
        for fold in options.folds:
            if (trial, fold) not in done:
                figures = run(options.data, options.out, trial, fold, options.layers)
                with results.open("a") as file:
                    print(json.dumps({"trial": trial, "fold": fold} | figures), file=file)

    runs = defaultdict(list)
    for row in _rows(results):
        for name in list(row)[2:]:
            runs[row["trial"], name].append(row[name])
    for (trial, name), values in runs.items():
        print(f"{trial}, {name}: {np.mean(values):.3f} ± {np.std(values):.3f} ({len(values)})")


def run(data: Path, out: Path, trial: str, fold: int, layers: int | None) -> dict[str, float]:
    train, valid, test = split(data, fold)
    lessons = Dataset(CLASSES, _examples(train, CLASSES), _examples(valid, CLASSES))
    settings = neural.Settings(ENCODER, layers, seed=fold)
    if trial == "quick":
        model: Model = quick.fit(lessons, encoders.embedder(ENCODER, out / "encoders"), fold)
    else:
        names = TEACHERS if trial == "taught" else ()
        teachers = [teacher(data / name, out, settings) for name in names]
        model = neural.load(trained(out / f"{trial}-{fold}", lessons, settings, teachers))

    examples = _examples(test, CLASSES)
    readings = model.read([each.tokens for each in examples])
    scores = track_metrics.evaluate(examples, readings, CLASSES, False)
    trees = ranking.fit(_seen(model, valid), [e.classes == (SERVICEABLE,) for e in lessons.valid])
    order = np.argsort(ranking.reordered(trees, _seen(model, test)))[::-1]
    return {
        "weighted F1": scores.weighted_f1,
        "F1 of serviceable": scores.f1_actionable,
        "nDCG@10": scores.ndcg_at_10,
        "nDCG@10 with LambdaMART": track_metrics.ndcg(
            [examples[row].classes == (SERVICEABLE,) for row in order], 10
        ),
    }


def split(data: Path, fold: int) -> list[list[datasets.Post]]:
    """Train, valid and test. Reposts of one text stay together, as they do in a project."""
    posts = datasets.read(data / "requests" / "chile-serviceable.jsonl")
    texts = [" ".join(each.tokens) for each in _examples(posts, CLASSES)]
    folds = StratifiedGroupKFold(len(datasets.FOLDS), shuffle=True, random_state=0)
    rest, test = list(folds.split(posts, [post["label"] for post in posts], texts))[fold]
    rest = np.random.default_rng(fold).permutation(list({texts[n]: n for n in rest}.values()))
    valid, train = np.split(rest, [round(VALID_SHARE * len(rest))])
    return [[posts[row] for row in rows] for rows in (train, valid, test)]


def teacher(file: Path, out: Path, settings: neural.Settings) -> Path:
    posts = [post for post in datasets.read(file) if "label" in post]
    classes = datasets.classes_of(posts)
    rows = np.random.default_rng(0).permutation(len(posts))[:MOST_TEACHER_POSTS]
    lessons = Dataset(classes, _examples([posts[row] for row in rows], classes))
    return trained(out / file.stem, lessons, replace(settings, seed=0))


def trained(
    folder: Path, lessons: Dataset, settings: neural.Settings, teachers: Sequence[Path] = ()
) -> Path:
    with FileLock(f"{folder}.lock"):
        if not (folder / CARD).exists():
            neural.train("fac-bert", lessons, settings, folder, lambda *_: None, None, teachers)
    return folder


def _examples(posts: Sequence[datasets.Post], classes: Sequence[ClassInfo]) -> list:
    return [datasets.example(post, classes) for post in posts]


def _seen(model: Model, posts: Sequence[datasets.Post]) -> list[ranking.Seen]:
    readings = model.read([each.tokens for each in _examples(posts, CLASSES)])
    return [
        ranking.Seen(reading.scores[SERVICEABLE], reading.scores, post["text"], post)
        for post, reading in zip(posts, readings, strict=True)
    ]


def _rows(results: Path) -> list[dict]:
    return [json.loads(line) for line in results.read_text().splitlines()]


if __name__ == "__main__":
    main()
