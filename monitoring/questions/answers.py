"""The informative posts that answer a standing question, for a table or for a briefing."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from django.db.models import QuerySet

from annotation import bulk
from annotation.classes import successors
from annotation.models import Label, Post, Project
from jobs.runner import Report
from learning.interface import Floats
from learning.models import Prediction
from monitoring.questions import questions
from monitoring.questions.query import Query
from monitoring.search import finding, index
from summarization.window import Answers

UNINFORMATIVE = 0.25  # what a post loses if the model is sure that it informs nobody, as a cosine
BRIEFED = 100  # texts, as in the paper
SHARE_OF_BEST = 0.5  # a text that scores less is too far off for a briefing


def find(
    project: Project,
    question: Query,
    posts: QuerySet[Post] | None,
    top: int,
    awaited: QuerySet | None = None,
) -> finding.Found:
    """The order tells nothing of the answers to the `awaited` wordings."""
    hidden = set(() if awaited is None else awaited)
    return finding.by_question(project, question, posts, top, partial(_prior, project, hidden))


def for_briefing(
    project: Project, slug: str, posts: QuerySet[Post], patient: bool, report: Report
) -> Answers:
    question = questions.named(project, slug).query
    if patient:
        index.complete(project, report)
    found = find(project, question, posts, BRIEFED)
    best = found.hits[0].score if found.hits else 0
    close = [hit for hit in found.hits if hit.score > SHARE_OF_BEST * abs(best)]
    about = f"Chosen from the posts that are closest in meaning to the question “{question.name}”."
    return Answers(
        weights={hit.wording: (hit.score / best) ** 2 for hit in close},
        notes=[about if close else f"No post here answers the question “{question.name}”."]
        + (found.notes if found.searched < found.texts else []),
        complete=found.searched == found.texts,
    )


def _prior(project: Project, hidden: set[int], wording_ids: Sequence[int]) -> Floats:
    """A class informs if it is in briefings. A person's label counts for more than the model."""
    informing = {pk for pk, each in successors(project).items() if each.in_briefings}
    if not informing:
        return np.zeros(len(wording_ids), np.float32)
    shown = bulk.among(set(wording_ids) - hidden)
    losses = {}
    for pk, scores in Prediction.objects.filter(pk__in=shown).values_list("pk", "scores"):
        informative = sum(score for each, score in scores.items() if int(each) in informing)
        losses[pk] = UNINFORMATIVE * max(1 - informative, 0)
    for pk, given in Label.objects.filter(pk__in=shown).values_list("pk", "classes"):
        losses[pk] = np.inf if given and informing.isdisjoint(given) else 0
    return -np.array([losses.get(pk, 0) for pk in wording_ids], np.float32)
