"""How fast the default model trains and reads, beside the thesis's recipe in the same run.

    python -m benchmarks.model_speed DATA

The recipe is timed for a few steps and multiplied out. RoBERTa-base stands in for BERTweet,
which has its size. It is padded both ways that the thesis names: to the longest post of a batch
(chapter 6) and to 128 pieces (chapters 4 and 5). Run it on a machine that is otherwise idle.
"""

import argparse
import json
import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from annotation import words
from annotation.words import Tokens
from benchmarks import datasets
from learning import neural
from learning.encoders import hub, pretrained

BASE_SIZE = "FacebookAI/roberta-base"
THESIS_EPOCHS, THESIS_BATCH = 10, 16
PADDINGS = {"longest": 12, "max_length": 2}  # and the number of batches timed
DISTINCT_POSTS = 2048


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    stream_file = data / "stream" / "hagupit.jsonl"
    stream = [words.tokens(post["text"]) for post in datasets.read(stream_file)]
    distinct = sample(list(dict.fromkeys(stream)), DISTINCT_POSTS)
    train = datasets.fold(data, "nepal", 0).data.train
    # The tagger's phase reads only the posts that have a rationale, and the classes' phase all.
    phases = (sum(example.rationale is not None for example in train), len(train))
    steps = THESIS_EPOCHS * sum(math.ceil(posts / THESIS_BATCH) for posts in phases)

    with tempfile.TemporaryDirectory() as home:
        os.environ["TOCSIN_HOME"] = home
        tocsin("import", "bench", write_fold(data, Path(home)))
        training = timed(lambda: tocsin("train", "bench"))
        memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
        print(f"tocsin train: {training:.0f} s, at most {memory:.2f} GB", flush=True)

        folder, score = live_model()
        score()  # the labelled posts
        importing = timed(lambda: tocsin("import", "bench", stream_file))
        scoring = timed(score)
        print(f"{len(stream):,} posts: {importing:.1f} s to import, {scoring:.1f} s to score")

        model = neural.load(folder)
        ours = len(distinct) / timed(lambda: model.read(distinct))
        for layers in (None, neural.Settings().layers_kept):
            plain = Plain(model.card.encoder, "longest", layers).reading_rate(distinct, batch=32)
            print(
                f"Distinct posts a second: {ours:.0f}, against {plain:.0f} called plainly with "
                f"{layers or 'all its'} layers: {ours / plain:.1f} times"
            )

    for padding, batches in PADDINGS.items():
        recipe = Plain(BASE_SIZE, padding)
        rate = recipe.reading_rate(sample(stream, 3 * batches * THESIS_BATCH), THESIS_BATCH)
        step = recipe.step_time(sample([e.tokens for e in train], batches * THESIS_BATCH))
        print(
            f"The recipe, padded to {padding}: {steps} steps of {step:.2f} s, "
            f"{steps * step / training:.0f} times as long; {rate:.1f} posts a second, "
            f"{len(stream) / rate / scoring:.0f} times as long as scoring the stream, "
            f"{len(stream) / rate / (importing + scoring):.0f} with its import"
        )


class Plain:
    """An encoder as transformers is usually called: in fp32, in batches as the posts come."""

    def __init__(self, name: str, padding: str, layers: int | None = None) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(hub.locate(name))
        self.encoder = pretrained.load(name, layers)[0]
        self.padding = padding

    def __call__(self, texts: Sequence[Tokens]) -> torch.Tensor:
        joined = [" ".join(text) for text in texts]
        inputs = self.tokenizer(
            joined, padding=self.padding, truncation=True, max_length=128, return_tensors="pt"
        )
        return self.encoder(**inputs).last_hidden_state

    @torch.inference_mode()
    def reading_rate(self, texts: Sequence[Tokens], batch: int) -> float:
        self.encoder.eval()
        return batch / per_batch(self, texts, batch)

    def step_time(self, texts: Sequence[Tokens]) -> float:
        """Of the encoder alone. The GRU and the other heads would add a little."""
        optimizer = torch.optim.AdamW(self.encoder.train().parameters(), lr=2e-5)

        def step(batch: Sequence[Tokens]) -> None:
            self(batch).square().mean().backward()
            optimizer.step()
            optimizer.zero_grad()

        return per_batch(step, texts, THESIS_BATCH)


def per_batch(work: Callable[[Sequence[Tokens]], Any], texts: Sequence[Tokens], size: int) -> float:
    work(texts[:2])  # warms it up
    starts = range(0, len(texts), size)
    return timed(lambda: [work(texts[start : start + size]) for start in starts]) / len(starts)


def write_fold(data: Path, folder: Path) -> Path:
    """The train and valid posts of Nepal's first fold, with half of train's rationales."""
    split = json.loads((data / "rationales" / "nepal.folds.json").read_bytes())[0]
    posts = {post["id"]: post for post in datasets.read(data / "rationales" / "nepal.jsonl")}
    hidden = set(split["train"]) - set(split["with_rationales"])
    with (folder / "fold.jsonl").open("w") as file:
        for part in ("train", "valid"):
            for key in split[part]:
                post = posts[key] | {"split": part}
                if key in hidden:
                    del post["rationales"]
                print(json.dumps(post), file=file)
    return folder / "fold.jsonl"


def live_model() -> tuple[Path, Callable[[], int]]:
    """Its folder, and a function that makes and stores its missing predictions."""
    from tocsin.cli import set_up

    set_up()
    from annotation.models import Project
    from learning import predictions, serving

    project = Project.objects.get()
    version = serving.live_version(project)
    served = serving.Served.of(version)
    return version.path, lambda: predictions.ensure(served, project.wordings.all())


def tocsin(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "tocsin", *arguments], check=True, stdout=sys.stderr)


def sample(texts: Sequence[Tokens], count: int) -> list[Tokens]:
    return [texts[index] for index in np.random.default_rng(0).permutation(len(texts))[:count]]


def timed(work: Callable[[], Any]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
