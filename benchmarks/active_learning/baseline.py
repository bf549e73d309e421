"""The usual loop in annotation tools: TF-IDF, logistic regression and uncertainty sampling."""

from collections.abc import Sequence

import numpy as np
from modAL.uncertainty import margin_sampling
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from learning.interface import Example

BATCH = 10


def curve(
    train: Sequence[Example], test: Sequence[Example], labels: int, seed: int
) -> dict[int, float]:
    """Macro-F1 by the number of labels. Like Tocsin, it asks for a repost once."""
    pool = list({each.tokens: each for each in train}.values())
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    features = vectorizer.fit_transform(" ".join(each.tokens) for each in pool)
    judged = vectorizer.transform(" ".join(each.tokens) for each in test)
    answers, truth = (np.array([each.classes[0] for each in part]) for part in (pool, test))

    asked, left = np.split(np.random.default_rng(seed).permutation(len(pool)), [2 * BATCH])
    scores = {}
    while len(asked) <= labels:
        model = LogisticRegression(C=10, class_weight="balanced")
        model.fit(features[asked], answers[asked])
        scores[len(asked)] = float(f1_score(truth, model.predict(judged), average="macro"))
        picks, _ = margin_sampling(model, features[left], n_instances=BATCH)
        asked, left = np.r_[asked, left[picks]], np.delete(left, picks)
    return scores
