"""How right and how faithful the fine-tuned models are, as they are served.

    python -m benchmarks.models DATA OUT [--only TRIAL ...] [--folds N ...] [--jobs N]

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
from typing import Any

import numpy as np
import torch
from filelock import FileLock
from joblib import cpu_count

from benchmarks import datasets
from learning import metrics, neural
from learning.encoders.pieces import Batch
from learning.encoders.runtime import Outputs
from learning.interface import Example
from learning.neural import weights
from learning.neural.card import CARD, FIRST

FIGURES = {
    "macro_f1": "Macro-F1",
    "token_f1": "Token-F1",
    "token_f1_without_exempt": "without irrelevant",
    "attention_token_f1": "top attention",
    "comprehensiveness": "comp.",
    "sufficiency": "suff.",
    "calibration_error": "calibration error",
}


@dataclass(frozen=True)
class Trial:
    kind: str = "fac-bert"
    settings: dict[str, Any] = field(default_factory=dict)
    events: Sequence[str] = datasets.EVENTS
    budget: float = 0.5
    labels: int | None = None  # a random few of `train`, half with a rationale, and no `valid`
    after_nepal: bool = False
    pool: int = 0  # stream posts to add, with the answers of the model that was trained without


TRIALS = {
    "default": Trial(),
    "humaid": Trial(events=datasets.HUMAID_EVENTS),
    "λ = 0": Trial(settings={"alignment": 0}),
    **{f"{share}% rationales": Trial(budget=share / 100) for share in (10, 20, 100)},
    "two-phase": Trial(settings={"schedule": "two-phase"}),
    "bert2bert": Trial("bert2bert"),
    "raclc": Trial("raclc"),
    **{f"{n} labels": Trial(events=["hagupit"], labels=n) for n in (50, 200)},
    **{
        f"{n} labels after Nepal": Trial(events=["hagupit"], labels=n, after_nepal=True)
        for n in (0, 50, 200)
    },
    "200 labels, self-trained": Trial(events=["hagupit"], labels=200, pool=1000),
    "self-trained": Trial(events=["hagupit"], pool=2000),
    **{f"{layers} layers": Trial(settings={"layers": layers}) for layers in (6, 12)},
    **{
        name: Trial(settings={"encoder": f"sentence-transformers/{name}"})
        for name in ("all-MiniLM-L6-v2", "all-MiniLM-L12-v2")
    },
}

Job = tuple[str, str, int]  # a trial's name, an event and a fold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", choices=TRIALS, default=list(TRIALS))
    parser.add_argument("--events", nargs="+", default=datasets.EVENTS + datasets.HUMAID_EVENTS)
    parser.add_argument("--folds", nargs="+", type=int, default=datasets.FOLDS)
    parser.add_argument("--jobs", type=int, default=1, help="trainings at once")
    options = parser.parse_args()

    options.out.mkdir(parents=True, exist_ok=True)
    results = options.out / "scores.jsonl"
    results.touch()
    done = {(row["trial"], row["event"], row["fold"]) for row in _rows(results)}
    jobs = [
        (name, event, number)
        for name, event, number in product(options.only, options.events, options.folds)
        if event in TRIALS[name].events and (event in datasets.EVENTS or number == 0)
        if (name, event, number) not in done
    ]
    threads = max(cpu_count() // options.jobs, 1)
    spawning = multiprocessing.get_context("spawn")
    with spawning.Pool(options.jobs, torch.set_num_threads, [threads]) as pool:
        for rows in pool.imap_unordered(partial(run, options.data, options.out), jobs):
            with results.open("a") as file:
                file.writelines(json.dumps(row) + "\n" for row in rows)
    print(table(_rows(results)))


def run(data: Path, out: Path, job: Job) -> list[dict[str, Any]]:
    name, event, number = job
    fold, folder = _fold(data, job), trained(data, out, job)
    scores = metrics.evaluate(neural.load(folder), fold.test, fold.data.classes, False)
    figures = {name: {figure: getattr(scores, figure) for figure in FIGURES}}
    for title, model in (_variants(folder) if name == "default" else {}).items():
        readings = model.read([example.tokens for example in fold.test])
        figures[title] = {
            "macro_f1": metrics.macro_f1(fold.test, readings),
            "token_f1": metrics.token_f1(fold.test, [reading.rationale for reading in readings]),
        }
    return [{"trial": key, "event": event, "fold": number} | own for key, own in figures.items()]


def trained(data: Path, out: Path, job: Job) -> Path:
    name, event, number = job
    trial, folder = TRIALS[name], out / f"{name}-{event}-{number}"
    with FileLock(f"{folder}.lock"):
        if not (folder / CARD).exists():
            seen = _fold(data, job).data
            if trial.pool:
                without = f"{trial.labels} labels" if trial.labels else "default"
                teacher = neural.load(trained(data, out, (without, event, number)), gpu=True)
                seen = replace(seen, train=[*seen.train, *_answered(data, teacher, trial.pool)])
            start = trained(data, out, ("default", "nepal", number)) if trial.after_nepal else None
            settings = neural.Settings(seed=number, **trial.settings)
            neural.train(trial.kind, seen, settings, folder, lambda stage, share: None, start)
    return folder


def table(rows: Sequence[dict[str, Any]]) -> str:
    groups = defaultdict(list)
    for row in rows:
        groups[row["event"], row["trial"]].append(row)
    header = ["event", "trial", "runs", *FIGURES.values()]
    lines = [header, ["---"] * len(header)]
    for (event, trial), runs in sorted(groups.items()):
        cells = (_mean([run.get(figure) for run in runs]) for figure in FIGURES)
        lines.append([event, trial, str(len(runs)), *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _fold(data: Path, job: Job) -> datasets.Fold:
    name, event, number = job
    trial = TRIALS[name]
    if event in datasets.HUMAID_EVENTS:
        return datasets.humaid(data, event)
    fold = datasets.fold(data, event, number, trial.budget)
    if trial.labels is None:
        return fold
    train = fold.data.train
    shuffled = [train[index] for index in np.random.default_rng(number).permutation(len(train))]
    marked = [example for example in shuffled if example.rationale is not None]
    others = [example for example in shuffled if example.rationale is None]
    half = trial.labels // 2
    return replace(fold, data=replace(fold.data, train=marked[:half] + others[:half], valid=()))


def _answered(data: Path, teacher: neural.NeuralModel, count: int) -> list[Example]:
    """From three times as many stream posts, the surest of each class, in equal shares."""
    pool = datasets.pool(data)
    texts = [pool[index] for index in np.random.default_rng(0).permutation(len(pool))[: 3 * count]]
    by_class = defaultdict(list)
    for text, reading in sorted(
        zip(texts, teacher.read(texts), strict=True), key=lambda pair: -pair[1].scores.max()
    ):
        by_class[reading.classes].append(Example(text, reading.classes))
    return [example for own in by_class.values() for example in own[: count // len(by_class)]]


class _FullPrecision(weights.TorchRunner):
    @torch.inference_mode()
    def __call__(self, batch: Batch) -> Outputs:
        inputs = (torch.from_numpy(array).to(weights.best_device()) for array in batch)
        return {name: values.cpu().numpy() for name, values in self.network(*inputs).items()}


def _variants(folder: Path) -> dict[str, neural.NeuralModel]:
    """The same trained model, served in other ways."""
    model = neural.load(folder)
    exact = _FullPrecision(weights.restore(folder, model.card, FIRST))
    mute = replace(model.lexicon, weights=0 * model.lexicon.weights)
    variants = {
        "default, in fp32": replace(model, stages=replace(model.stages, runners=[exact])),
        "default, without the lexicon": replace(model, lexicon=mute),
    }
    if torch.cuda.is_available():
        variants["default, on the GPU"] = neural.load(folder, gpu=True)
    return variants


def _rows(results: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in results.read_text().splitlines()]


def _mean(values: Sequence[Any]) -> str:
    if None in values:
        return ""
    spread = f" ± {np.std(values, ddof=1):.3f}" if len(values) > 1 else ""
    return f"{np.mean(values):.3f}{spread}"


if __name__ == "__main__":
    main()
