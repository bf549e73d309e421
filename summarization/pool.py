"""A window's posts as summarizers take them: one candidate for each distinct text."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db.models import F, Q, QuerySet

from annotation import priorities
from annotation.classes import successors
from annotation.fields import has_any
from annotation.models import Post, Project
from jobs.batches import in_batches
from jobs.english import counted
from jobs.runner import Report
from summarization.models import Parse
from summarization.summarizers import parser, worth
from summarization.summarizers.candidates import Candidate, Pair

MOST_POSTS = 100_000
MOST_PARSED = 5000  # in one briefing; the next goes on where it stopped
BATCH = 5000
PARSED_PER_BATCH = 256

_COLUMNS = {
    "joined": F("wording__joined_tokens"),
    "spoken": F("wording__language"),
    "given": F("wording__label__classes"),
    "given_rationale": F("wording__label__rationale"),
    "predicted": F("wording__prediction__classes"),
    "predicted_rationale": F("wording__prediction__rationale"),
    "given_priority": F("wording__label__priority"),
    "predicted_priority": F("wording__prediction__priority"),
    "scores": F("wording__prediction__scores"),
}


@dataclass(eq=False)
class Stored(Candidate):
    """`id` is the wording's, and the text is that of its first post."""

    post_id: int = 0
    rationale_by_model: bool = False
    language: str = ""


def in_classes(posts: QuerySet[Post], class_ids: Collection[int]) -> QuerySet[Post]:
    """By a person's label, and by the model's answer only where there is none."""
    by_model = Q(wording__label__isnull=True) & has_any("wording__prediction__classes", class_ids)
    return posts.filter(has_any("wording__label__classes", class_ids) | by_model)


def without_class(posts: QuerySet[Post]) -> QuerySet[Post]:
    return posts.filter(wording__label__isnull=True, wording__prediction__isnull=True)


def load(
    project: Project, posts: QuerySet[Post], class_weights: Mapping[int, float]
) -> list[Stored]:
    """The distinct texts of the newest `MOST_POSTS` of these posts, in order of arrival."""
    newest_first = posts.order_by(F("created_at").desc(nulls_last=True), "-pk")
    rows = list(newest_first.values_list("wording", "pk")[:MOST_POSTS])
    copies = Counter(wording for wording, _ in rows)
    # A post with no time stands for its text only if none has one.
    undated = set(posts.filter(created_at=None).values_list("pk", flat=True)[:MOST_POSTS])
    firsts = dict(rows) | {wording: pk for wording, pk in rows if pk not in undated}
    today = {pk: each.pk for pk, each in successors(project).items()}
    marks = project.marks.in_bulk()

    candidates = []
    for row in _rows(list(firsts.values())):
        candidate = _candidate(row, today, class_weights)
        candidate.copies = copies[candidate.id]
        if mark := marks.get(candidate.id):
            candidate.barred, candidate.rumour = mark.bars, mark.truth == mark.Truth.RUMOUR
            candidate.pinned = mark.placement == mark.Placement.PINNED and not mark.bars
            candidate.weight = worth.judged(candidate.weight, mark.truth)
        candidates.append(candidate)
    return sorted(candidates, key=lambda each: each.id)


def add_pairs(candidates: Sequence[Stored], report: Report) -> int:
    """Give them their noun-verb pairs, parsing the weightiest. Returns how many are left unread."""
    missing = {each.id: each for each in candidates if parser.reads(each.language)}
    for ids in in_batches(list(missing), BATCH):
        for pk, pairs in Parse.objects.filter(pk__in=ids).values_list("pk", "pairs"):
            missing.pop(pk).pairs = tuple(Pair(*pair) for pair in pairs)
    pending = sorted(missing.values(), key=lambda each: -each.weight * each.copies)[:MOST_PARSED]
    stage = f"Parsing {counted(len(pending), 'post')}"
    for batch in in_batches(pending, PARSED_PER_BATCH, partial(report, stage)):
        parsed = parser.pairs([each.text for each in batch])
        for candidate, pairs in zip(batch, parsed, strict=True):
            candidate.pairs = pairs
        parses = [Parse(wording_id=each.id, pairs=each.pairs) for each in batch]
        Parse.objects.bulk_create(parses, ignore_conflicts=True)
    return len(missing) - len(pending)


def _rows(post_ids: list[int]) -> Iterator[Any]:
    for ids in in_batches(post_ids, BATCH):
        posts = Post.objects.filter(pk__in=ids).annotate(**_COLUMNS)
        yield from posts.values_list("pk", "wording", "text", "created_at", *_COLUMNS, named=True)


def _candidate(row: Any, today: Mapping[int, int], class_weights: Mapping[int, float]) -> Stored:
    predicted = tuple(dict.fromkeys(today[pk] for pk in row.predicted or ()))
    rationale, scores = row.given_rationale, dict.fromkeys(row.given or (), 1.0)
    if not row.given:
        for pk, score in (row.scores or {}).items():
            scores[today[int(pk)]] = scores.get(today[int(pk)], 0) + score
    # The model's rationale justifies the model's class, and no other.
    by_model = rationale is None and (not row.given or not set(row.given).isdisjoint(predicted))
    by_class = worth.weight(scores, class_weights) if scores and class_weights else 1
    priority = priorities.SCORES.get(row.given_priority, row.predicted_priority)
    return Stored(
        id=row.wording,
        text=row.text,
        tokens=tuple(row.joined.split()),
        time=row.created_at,
        classes=row.given or predicted,
        rationale=row.predicted_rationale if by_model else rationale,
        weight=by_class * worth.urgency(priority) * worth.plainness(row.text),
        post_id=row.pk,
        language=row.spoken,
        rationale_by_model=by_model,
    )
