"""How right and how faithful the fine-tuned models are, as they are served.

    python -m benchmarks.models DATA OUT [--only TRIAL ...] [--labels N ...] [--folds N ...]

OUT keeps each model and its scores, and a later run repeats none that it finds there.
"""

import argparse
import json
import multiprocessing
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from filelock import FileLock
from joblib import cpu_count
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks import datasets
from learning import metrics, neural
from learning.encoders.pieces import Batch
from learning.encoders.runtime import Outputs
from learning.interface import Example, Reading
from learning.neural import weights
from learning.neural.card import CARD, FIRST

FIGURES = {
    "macro_f1": "Macro-F1",
    "token_f1": "Token-F1",
    "token_f1_without_exempt": "without irrelevant",
    "attention_token_f1": "top attention",
    "comprehensiveness": "comprehensiveness",
    "sufficiency": "sufficiency",
    "calibration_error": "calibration error",
}


@dataclass(frozen=True)
class Trial:
    kind: str = "fac-bert"
    settings: dict[str, Any] = field(default_factory=dict)
    events: Sequence[str] = datasets.EVENTS
    budget: float = 0.5
    after_nepal: bool = False
    pool: int = 0  # stream posts to add, with the default model's answers


TRIALS = {
    "default": Trial(events=datasets.EVENTS + datasets.HUMAID_EVENTS),
    "unaligned": Trial(settings={"alignment": 0}),
    "after-nepal": Trial(events=["hagupit"], after_nepal=True),
    **{f"budget-{share}": Trial(budget=share / 100) for share in (10, 20, 100)},
    "bert2bert": Trial("bert2bert"),
    "raclc": Trial("raclc"),
    "two-phase": Trial(settings={"schedule": "two-phase"}),
    "self-trained": Trial(events=["hagupit"], pool=600),
    **{f"layers-{layers}": Trial(settings={"layers": layers}) for layers in (8, 12)},
    "minilm": Trial(settings={"encoder": "sentence-transformers/all-MiniLM-L6-v2"}),
}


class Job(NamedTuple):
    trial: str
    event: str
    fold: int
    labels: int | None  # a random few of `train`, and then no `valid` posts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", choices=TRIALS, default=list(TRIALS))
    parser.add_argument("--events", nargs="+", default=datasets.EVENTS)
    parser.add_argument("--folds", nargs="+", type=int, default=datasets.FOLDS)
    parser.add_argument("--labels", nargs="+", type=int, default=[None], help="default: all")
    parser.add_argument("--on", choices=["test", "valid"], default="test", help="valid, to choose")
    parser.add_argument("--jobs", type=int, default=1, help="trainings at once")
    options = parser.parse_args()

    options.out.mkdir(parents=True, exist_ok=True)
    results = options.out / f"{options.on}.jsonl"
    results.touch()
    done = {tuple(row[name] for name in Job._fields) for row in _rows(results)}
    asked = map(Job._make, product(options.only, options.events, options.folds, options.labels))
    jobs = [job for job in asked if job not in done and job.event in TRIALS[job.trial].events]
    threads = max(cpu_count() // options.jobs, 1)
    spawning = multiprocessing.get_context("spawn")
    with spawning.Pool(options.jobs, torch.set_num_threads, [threads]) as pool:
        for rows in pool.imap_unordered(partial(run, options.data, options.out, options.on), jobs):
            with results.open("a") as file:
                file.writelines(json.dumps(row) + "\n" for row in rows)
    print(table(_rows(results)))


def run(data: Path, out: Path, on: str, job: Job) -> list[dict[str, Any]]:
    fold, folder = _fold(data, job), trained(data, out, job)
    if on == "valid":
        fold = replace(fold, test=fold.data.valid)
    scores = metrics.evaluate(neural.load(folder), fold.test, fold.data.classes, False)
    rows = [job._asdict() | {figure: getattr(scores, figure) for figure in FIGURES}]
    for title, readings in (
        _beside(folder, fold) if job.trial == "default" and on == "test" else {}
    ).items():
        figures = {
            "macro_f1": metrics.macro_f1(fold.test, readings),
            "token_f1": metrics.token_f1(fold.test, [reading.rationale for reading in readings]),
        }
        rows.append(job._replace(trial=title)._asdict() | figures)
    return rows


def trained(data: Path, out: Path, job: Job) -> Path:
    trial, folder = TRIALS[job.trial], out / "-".join(str(part) for part in job if part is not None)
    with FileLock(f"{folder}.lock"):
        if not (folder / CARD).exists():
            seen, start = _fold(data, job).data, None
            if trial.pool:
                teacher = neural.load(trained(data, out, job._replace(trial="default")), gpu=True)
                seen = replace(seen, train=[*seen.train, *_answered(data, teacher, trial.pool)])
            if trial.after_nepal:
                start = trained(data, out, Job("default", "nepal", job.fold, None))
            settings = neural.Settings(seed=job.fold, **trial.settings)
            neural.train(trial.kind, seen, settings, folder, lambda stage, share: None, start)
    return folder


def table(rows: Sequence[dict[str, Any]]) -> str:
    groups = defaultdict(list)
    for row in rows:
        labels = "all" if row["labels"] is None else str(row["labels"])
        groups[row["event"], labels, row["trial"]].append(row)
    header = ["event", "labels", "trial", "runs", *FIGURES.values()]
    lines = [header, ["---"] * len(header)]
    for key, runs in sorted(groups.items()):
        cells = (_mean([run.get(figure) for run in runs]) for figure in FIGURES)
        lines.append([*key, str(len(runs)), *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _fold(data: Path, job: Job) -> datasets.Fold:
    budget = TRIALS[job.trial].budget
    if job.event in datasets.HUMAID_EVENTS:
        fold = datasets.humaid(data, job.event)
    else:
        fold = datasets.fold(data, job.event, job.fold, budget=1 if job.labels else budget)
    if job.labels is None:
        return fold
    order = np.random.default_rng(job.fold).permutation(len(fold.data.train))[: job.labels]
    few = [fold.data.train[index] for index in order]
    marked = round(budget * len(few))
    train = few[:marked] + [replace(example, rationale=None) for example in few[marked:]]
    return replace(fold, data=replace(fold.data, train=train, valid=()))


def _answered(data: Path, teacher: neural.NeuralModel, count: int) -> list[Example]:
    """From five times as many stream posts, the surest of each class, in equal shares."""
    pool = datasets.pool(data)
    texts = [pool[index] for index in np.random.default_rng(0).permutation(len(pool))[: 5 * count]]
    read = sorted(zip(texts, teacher.read(texts), strict=True), key=lambda p: -p[1].scores.max())
    by_class = defaultdict(list)
    for text, reading in read:
        by_class[reading.classes].append(Example(text, reading.classes))
    return [example for own in by_class.values() for example in own[: count // len(by_class)]]


class _FullPrecision(weights.TorchRunner):
    pieces_per_batch = 1024

    @torch.inference_mode()
    def __call__(self, batch: Batch) -> Outputs:
        inputs = (torch.from_numpy(array).to(weights.best_device()) for array in batch)
        return {name: values.cpu().numpy() for name, values in self.network(*inputs).items()}


def _beside(folder: Path, fold: datasets.Fold) -> dict[str, list[Reading]]:
    """The test posts as read by the same model served in other ways, and by a baseline."""
    model, texts = neural.load(folder), [example.tokens for example in fold.test]
    exact = _FullPrecision(weights.restore(folder, model.card, FIRST))
    mute = replace(model.lexicon, weights=0 * model.lexicon.weights)
    models = {
        "default, in fp32": replace(model, stages=replace(model.stages, runners=[exact])),
        "default, without the lexicon": replace(model, lexicon=mute),
    }
    if torch.cuda.is_available():
        models["default, on the GPU"] = neural.load(folder, gpu=True)

    svm = make_pipeline(
        TfidfVectorizer(preprocessor=" ".join, ngram_range=(1, 2), sublinear_tf=True),
        LinearSVC(class_weight="balanced", random_state=0),
    ).fit([e.tokens for e in fold.data.train], [e.classes[0] for e in fold.data.train])
    certain = np.eye(len(fold.data.classes), dtype=np.float32)
    baseline = [
        Reading(certain[answer], (answer,), tuple(range(len(text))))
        for text, answer in zip(texts, svm.predict(texts).tolist(), strict=True)
    ]
    return {title: own.read(texts) for title, own in models.items()} | {
        "TF-IDF and SVM, every word marked": baseline
    }


def _rows(results: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in results.read_text().splitlines()]


def _mean(values: Sequence[Any]) -> str:
    if None in values:
        return ""
    spread = f" ± {np.std(values, ddof=1):.3f}" if len(values) > 1 else ""
    return f"{np.mean(values):.3f}{spread}"


if __name__ == "__main__":
    main()
