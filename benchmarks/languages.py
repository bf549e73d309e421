"""Trained on English events and tested on Spanish, Italian and Portuguese ones, by the commands.

    python -m benchmarks.languages DATA OUT [--only type informativeness frozen detection]

The test posts are imported without their labels, as a team would have them, and that is all that
makes Tocsin choose the multilingual encoder. OUT keeps the projects, predictions and vectors, and
a later run repeats nothing that it finds there.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

from annotation import languages, words
from benchmarks import datasets
from benchmarks.datasets import Post
from learning import encoders

TASKS = ("type", "informativeness")
FEWEST_POSTS = 100  # in a language, for a row of its own

Scores = dict[str, dict[str, float]]  # by post id, then by class


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", default=[*TASKS, "frozen", "detection"])
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    english, other = (
        datasets.read(options.data / "languages" / f"t26-{name}.jsonl")
        for name in ("english", "other")
    )
    if "detection" in options.only:
        detection(options.data, english)
    for task in TASKS:
        train, test = labelled(english, task), labelled(other, task)
        if task in options.only:
            show(f"{task}, Tocsin", task, test, by_commands(options.out, task, train, other))
        if "frozen" in options.only:
            vectors = frozen_vectors(options.out, english + other)
            show(f"{task}, frozen vectors", task, test, by_regression(vectors, train, test))


def detection(data: Path, english: Sequence[Post]) -> None:
    """No file names its posts' languages, so these are sets that are mostly in one."""
    chile = datasets.read(data / "requests" / "chile-serviceable.jsonl")
    messages = datasets.read(data / "requests" / "disaster-messages.jsonl")
    sets = {
        "Colorado": [each["text"] for each in english if "Colorado" in each["event"]],
        "Chile": [each["text"] for each in chile],
        "Haiti": [m["original"] for m in messages if "haiti" in m["event"] and m.get("original")],
        "Hagupit": [each["text"] for each in datasets.read(data / "stream" / "hagupit.jsonl")],
    }
    for name, texts in sets.items():
        distinct = {" ".join(words.tokens(text)) for text in texts}
        started = time.process_time()
        found = Counter(map(languages.detect, distinct))
        each = (time.process_time() - started) / len(distinct)
        shares = (f"{languages.name(c)} {n / len(distinct):.1%}" for c, n in found.most_common(4))
        print(f"{name}, {len(distinct):,} texts, {each * 1e6:.0f} µs each: {', '.join(shares)}")


def labelled(posts: Sequence[Post], task: str) -> list[Post]:
    if task == "informativeness":
        posts = [
            each | {"label": "informative" if each["informative"] else "not"} for each in posts
        ]
    return [
        {key: each[key] for key in ("id", "text", "label")} for each in posts if "label" in each
    ]


def by_commands(out: Path, task: str, train: Sequence[Post], stream: Sequence[Post]) -> Scores:
    def tocsin(*arguments: object) -> str:
        command = [sys.executable, "-m", "tocsin", *map(str, arguments)]
        home = os.environ | {"TOCSIN_HOME": str(out / "home")}
        return subprocess.run(command, env=home, check=True, stdout=subprocess.PIPE).stdout.decode()

    def written(name: str, posts: Sequence[Post]) -> Path:
        (out / name).write_text("".join(json.dumps(each) + "\n" for each in posts))
        return out / name

    predictions = out / f"{task}-predictions.jsonl"
    if not predictions.exists():
        unlabelled = written("stream.jsonl", [{"id": p["id"], "text": p["text"]} for p in stream])
        tocsin("import", task, written(f"{task}.jsonl", train), unlabelled)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(tocsin("train", task), end="")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        print(f"It took {seconds:.0f} s of processor time, and {after.ru_maxrss / 2**20:.1f} GB.")
        predictions.write_bytes(tocsin("predict", task, unlabelled).encode())
    return {each["id"]: each["scores"] for each in datasets.read(predictions)}


def frozen_vectors(out: Path, posts: Sequence[Post]) -> dict[str, np.ndarray]:
    rows = {tokens: row for row, tokens in enumerate(dict.fromkeys(map(_tokens, posts)))}
    if not (file := out / "vectors.npy").exists():
        np.save(file, encoders.embedder(encoders.MULTILINGUAL, out / "encoders")(list(rows)))
    vectors = np.load(file)
    return {each["id"]: vectors[rows[_tokens(each)]] for each in posts}


def by_regression(
    vectors: dict[str, np.ndarray], train: Sequence[Post], test: Sequence[Post]
) -> Scores:
    model = LogisticRegression(class_weight="balanced", max_iter=500)
    model.fit([vectors[each["id"]] for each in train], [each["label"] for each in train])
    rows = model.predict_proba([vectors[each["id"]] for each in test])
    return {
        each["id"]: dict(zip(model.classes_, row, strict=True))
        for each, row in zip(test, rows, strict=True)
    }


def show(title: str, task: str, test: Sequence[Post], scores: Scores) -> None:
    def figure(posts: Sequence[Post]) -> str:
        truth, given = [p["label"] for p in posts], [scores[p["id"]] for p in posts]
        if task == "type":
            answers = [max(each, key=each.__getitem__) for each in given]
            value = f1_score(truth, answers, average="macro", labels=sorted(set(truth)))
        else:
            value = roc_auc_score(np.equal(truth, "informative"), [g["informative"] for g in given])
        return f"{value:.3f} on {len(posts):,}"

    print(f"{title}: {'Macro-F1' if task == 'type' else 'AUC'} {figure(test)}")
    found = [languages.detect(" ".join(_tokens(each))) for each in test]
    for code, count in Counter(found).most_common():
        if count >= FEWEST_POSTS:
            own = [each for each, language in zip(test, found, strict=True) if language == code]
            print(f"  {languages.name(code)}: {figure(own)}", flush=True)


def _tokens(post: Post) -> words.Tokens:
    return words.tokens(post["text"])


if __name__ == "__main__":
    main()
