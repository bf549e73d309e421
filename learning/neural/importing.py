"""Makes a model of files that a stranger wrote.

An ONNX graph can read other files, so none is taken: it is made anew from the weights.
"""

import json
import math
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open

from jobs.problem import Problem
from learning.encoders.pieces import Cutter
from learning.encoders.pretrained import first_line
from learning.neural import architecture, weights
from learning.neural.card import CARD, CONFIG, Card, portable_files
from learning.neural.lexicon import FEATURES, Lexicon
from learning.neural.model import NeuralModel, load_stages

_MOST_HINTS, _LONGEST_HINT = 100, 200  # each of their words takes a vector


def rebuild(source: Path, folder: Path) -> Card:
    existed = folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return _rebuild(source, folder)
    except Exception as error:  # whatever a reader of a damaged file raises
        if not existed:
            shutil.rmtree(folder)
        raise Problem(
            f"This is not a whole Tocsin model ({first_line(error)}). Export it again."
        ) from error


def _rebuild(source: Path, folder: Path) -> Card:
    _require((source / CARD).is_file(), f"it has no {CARD}")
    for file in portable_files(source):
        _require(file.is_file() and not file.is_symlink(), f"it has no {file.name}")
    card = _checked_card(Card.load(source))
    config = architecture.read(source)
    (folder / CONFIG).write_text(json.dumps(config))

    cutter, lexicon = Cutter.load(source), Lexicon.load(source)
    _require(0 < cutter.room <= cutter.frame.window <= 512, "its window is out of range")
    _require(cutter.frame.vocabulary <= config["vocab_size"], "its tokenizer does not fit")
    _require(lexicon.rarity.shape == (FEATURES,), "its lexicon does not fit")
    _require(all(np.isfinite(a).all() for a in vars(lexicon).values()), "its lexicon is damaged")
    cutter.save(folder)
    lexicon.save(folder)

    for stage in card.stages:
        name = f"{stage}.safetensors"
        # Shapes are compared before any memory is taken, which bounds it by the file's size.
        with torch.device("meta"), safe_open(source / name, "numpy") as stored:
            needed = weights.blank(folder, card, stage).state_dict()
            shapes = {key: stored.get_slice(key).get_shape() for key in stored.keys()}  # noqa: SIM118
        _require(shapes == {k: list(v.shape) for k, v in needed.items()}, "its weights do not fit")
        shutil.copyfile(source / name, folder / name)
        network = weights.restore(folder, card, stage)
        _require(all(p.isfinite().all() for p in network.parameters()), "its weights are damaged")
        weights.save(network, cutter, folder, stage)

    model = NeuralModel(card, load_stages(folder, card, gpu=False), lexicon)
    [reading] = model.read([("a", "\N{SNOWMAN}", *["a"] * (cutter.room - 2))])
    _require(reading.scores.shape == (len(card.classes),), "its classes do not fit")
    card.save(folder)
    return card


def _checked_card(card: Card) -> Card:
    names, fitted = card.classes, card.calibration
    _require(isinstance(names, list) and len(set(names)) == len(names) > 0, "it has no classes")
    _require(all(isinstance(n, str) and n for n in (card.encoder, *names)), "a name is not text")
    hints = card.hints
    _require(isinstance(hints, list) and len(hints) <= _MOST_HINTS, "its hints do not fit")
    _require(
        all(isinstance(n, str) and 0 < len(n) <= _LONGEST_HINT for n in hints), "a hint is not text"
    )
    _require(1e-3 < fitted.temperature < math.inf, "its temperature is out of range")
    _require(len(fitted.thresholds) in (0, len(names)), "its thresholds do not fit")
    _require(all(0 <= cut <= 1 for cut in fitted.thresholds), "a threshold is out of range")
    _require(len(fitted.offsets) in (0, len(names)), "its offsets do not fit")
    _require(all(map(math.isfinite, fitted.offsets)), "an offset is out of range")
    if urgency := card.urgency:
        _require(len(urgency.levels) == len(names), "its priorities do not fit")
        numbers = [urgency.mean, *urgency.levels, *np.ravel(urgency.scale)]
        _require(all(abs(n) <= 2 for n in numbers), "a priority is out of range")
    fitted = replace(fitted, multi_label=bool(fitted.multi_label))
    return replace(card, rationales=int(card.rationales), calibration=fitted)


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
