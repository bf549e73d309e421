"""An invented flood in Orlo, among invented chatter."""

import random
import zlib

import numpy as np

from annotation.records import Record

FLOOD = "water river bridge rescue boats shelter evacuated rising street damage rain levee".split()  # noqa: SIM905
SYNONYMS = {"deluge": "flood", "vessels": "boats", "saving": "rescue", "refuge": "shelter"}
SYNONYMS["orlovian"] = "orlo"
FILLER = [
    first + second for first in "bcdfghjklmnpqrvwz" for second in ("abo", "eku", "ilo", "ona")
]
FILLER += [first + second for first in FILLER[:40] for second in FILLER[:20]]


def about(pick, name="Orlo flood"):
    return " ".join([name, *pick.sample(FLOOD, 3), *pick.sample(FILLER, 2)])


def chatter(pick):
    return " ".join(pick.sample(FILLER, 7))


def seeds(count=30):
    pick = random.Random("seeds")
    return [about(pick) + " sandbags" * (number < 4) for number in range(count)]


def mixed(count, share=0.1, seed=0, name="Orlo flood"):
    """The texts, and whether each is about the flood."""
    pick = random.Random(seed)
    wanted = [pick.random() < share for _ in range(count)]
    return [about(pick, name) if each else chatter(pick) for each in wanted], wanted


def records(count, seed=0):
    """Those about the flood have ids that start with "on"."""
    pairs = enumerate(zip(*mixed(count, seed=seed), strict=True))
    return [Record(f"{'on' if on else 'off'}-{seed}-{n}", text) for n, (text, on) in pairs]


def embed(texts):
    """A bag of words that knows a few synonyms."""
    vectors = np.zeros((len(texts), 256), np.float32)
    for vector, tokens in zip(vectors, texts, strict=True):
        for token in tokens:
            vector[zlib.crc32(SYNONYMS.get(token, token).encode()) % 256] += 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
