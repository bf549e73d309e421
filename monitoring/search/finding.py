"""The three ways to search: by a query, by a post, and by a standing question."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from annotation import languages
from annotation.models import Post, Project
from annotation.search import with_text
from learning import fluency
from monitoring.questions.query import Query
from monitoring.questions.ready import CHATTER, READY
from monitoring.search import ranking, scoring
from monitoring.search.exact import Words
from monitoring.search.index import Index
from monitoring.search.ranking import Hit, Prior

MOST_RESULTS = 1000
NO_WORDS = "No post has these words. These are the nearest in meaning, which may not be near."


@dataclass
class Found:
    hits: list[Hit]
    searched: int  # distinct texts whose meaning was looked at
    texts: int
    notes: list[str]

    @property
    def account(self) -> dict[str, object]:
        """What JSON gives beside the posts."""
        return {"searched": self.searched, "texts": self.texts, "notes": self.notes}


def by_query(project: Project, query: str, posts: QuerySet[Post] | None, top: int) -> Found:
    """`posts` are those to look among. None is all of them, and quicker."""
    asked, index = Words.of(query), Index(project)
    if asked.required:
        posts = with_text(project, project.posts.all() if posts is None else posts, asked.required)
    probe = None
    if asked.has_meaning and index.size and index.has_encoder:
        # Posts about danger seldom say "danger", so a ready question's name stands for all of it.
        named = (each.groups for each in READY if each.name.lower() == query.strip().lower())
        probe = _probe(index, next(named, [[query]]))
    bonuses = asked.bonuses(project)
    hits = ranking.best(index, probe, posts, top, bonuses, all_match=bool(asked.required))
    found = _found(index, hits, needs_encoder=asked.has_meaning)
    if hits and not (bonuses or asked.required):
        found.notes.append(NO_WORDS)
    if probe and fluency.lacks(index.encoder, language := languages.detect(query.lower())):
        found.notes.append(
            f"This query seems to be in {languages.name(language)}, which the project’s encoder "
            "was not made for. Its exact words are found, but try English for its meaning."
        )
    return found


def like(project: Project, post: Post, posts: QuerySet[Post] | None, top: int) -> Found:
    index = Index(project)
    _, vector = index.vectors([post.wording_id] if index.size else [])
    unread = not len(vector)
    if unread and index.size and index.has_encoder:
        vector = index.embed([post.text])
    hits = ranking.best(index, scoring.Probe([vector]) if len(vector) else None, posts, top + 1)
    return _found(index, [hit for hit in hits if hit.wording != post.wording_id][:top], unread)


def by_question(
    project: Project, question: Query, posts: QuerySet[Post] | None, top: int, prior: Prior
) -> Found:
    index = Index(project)
    probe = _probe(index, question.groups) if index.size and index.has_encoder else None
    return _found(index, ranking.best(index, probe, posts, top, prior=prior), needs_encoder=True)


def prepare(project: Project) -> None:
    """Load the encoder and the sketches, and read the texts that every search compares with."""
    if (index := Index(project)).size and index.has_encoder:
        _probe(index, READY[0].groups)


def _probe(index: Index, texts: Sequence[Sequence[str]]) -> scoring.Probe:
    groups, chatter = [index.embed(each) for each in texts], index.embed(CHATTER)
    topics = [scoring.centroid([index.embed(part) for part in each.groups]) for each in READY]
    sought = scoring.seeks_chatter(scoring.centroid(groups), chatter, np.array(topics))
    # Feedback would draw a single, pointed query towards its general topic.
    return scoring.Probe(groups, None if sought else chatter, feedback=sum(map(len, texts)) > 1)


def _found(index: Index, hits: list[Hit], needs_encoder: bool) -> Found:
    index.ask_for_the_rest()
    texts, notes = index.project.tally.wordings, []
    searched = min(index.size, texts)
    if searched and needs_encoder and not index.has_encoder:
        searched = 0
        notes.append(
            "This server does not have the encoder yet, so only exact words were searched. "
            f"To get it, run `tocsin encoders fetch {index.encoder}` there."
        )
    elif searched < texts:
        notes.append(
            f"The meaning of {searched:,} of {texts:,} distinct texts was searched. The rest are "
            "still being indexed, and are found only by their exact words."
        )
    if not texts:
        notes.append("There are no posts yet. Import some.")
    elif not hits and searched == texts:
        notes.append("Nothing was found. Try other words, or fewer quotes and filters.")
    return Found(hits, searched, texts, notes)
