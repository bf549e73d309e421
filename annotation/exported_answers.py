"""What an export says about each post of a page: its settled label, or everyone's own answer."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotation import bulk, settling, words
from annotation.models import Annotation, Label, Project
from annotation.records import Answer

Key = tuple[int, int, str]  # a post's id, its wording's id and its text
Origin = Annotation.Origin
# A label counts as typed if anyone typed it, and as accepted only if nobody else gave it.
_WEIGHT = [each.value for each in (Origin.TRIAGE, Origin.ACCEPTED, Origin.IMPORTED, Origin.TYPED)]


class _Summary(NamedTuple):
    """The opinions on a wording that are alike in all of these."""

    classes: tuple[int, ...]
    origin: str
    ruling: bool


def own(project: Project, posts: Sequence[Key], names: Mapping[int, str]) -> list[list[Answer]]:
    ids = [post_id for post_id, _, _ in posts]
    # A file may give a priority, hint or rationale with no class. From a person, that is a skip.
    classless = Annotation.objects.filter(current=True, annotator=None, classes=())
    rows = (settling.opinions(project) | classless).filter(post__in=bulk.among(ids)).order_by("pk")
    found: defaultdict[int, list[Answer]] = defaultdict(list)
    columns = ("classes", "spans", "priority", "annotator__username", "credit", "origin", "ruling")
    for post_id, classes, spans, priority, username, credit, *rest in rows.values_list(
        "post", *columns, "hint"
    ):
        labels = _labels(classes, names)
        found[post_id].append(Answer(labels, spans, priority, username or credit, *rest))
    return [found.get(post_id, []) for post_id in ids]


def settled(project: Project, posts: Sequence[Key], names: Mapping[int, str]) -> list[list[Answer]]:
    stored = Label.objects.filter(pk__in=bulk.among({wording_id for _, wording_id, _ in posts}))
    rows = stored.values_list("pk", "classes", "rationale", "priority", "hint")
    labels = {row[0]: row[1:] for row in rows}
    summaries: defaultdict[int, list[_Summary]] = defaultdict(list)
    opinions = settling.opinions(project).filter(wording__in=bulk.among(labels))
    for pk, *rest in opinions.values_list("wording", *_Summary._fields).distinct():
        summaries[pk].append(_Summary(*rest))

    answers = []
    for (_, wording_id, text), given in zip(posts, own(project, posts, names), strict=True):
        if wording_id not in labels:
            answers.append([Answer([], e.rationales, e.priority, hint=e.hint) for e in given[-1:]])
            continue
        classes, rationale, priority, hint = labels[wording_id]
        answer, every = Answer(_labels(classes, names), hint=hint), summaries[wording_id]
        ruled = any(each.ruling for each in every)
        answer.rationales = _spans(text, rationale, answer.labels, given, ruled)
        agreeing = [each for each in every if set(each.classes) & set(classes)]
        answer.origin = max(
            (each.origin for each in agreeing), key=_WEIGHT.index, default=answer.origin
        )
        # A file's priority with no class is no opinion, so the label does not have it.
        answer.priority = priority or next((e.priority for e in reversed(given) if e.priority), "")
        answers.append([answer])
    return answers


def _spans(
    text: str,
    rationale: tuple[int, ...] | None,
    labels: list[str],
    given: list[Answer],
    ruled: bool,
) -> list[words.Span] | None:
    """The offsets as they were given for this post if they stand, or else the settled words'."""
    if rationale is None:
        return None
    marked = [
        each.rationales for each in given if each.labels == labels and each.rationales is not None
    ]
    if marked and len(given) == 1 and not ruled:
        return marked[0]
    same = (spans for spans in marked if settling.token_indices(text, spans) == rationale)
    return next(same, None) or words.spans_of(text, rationale)


def _labels(classes: Sequence[int], names: Mapping[int, str]) -> list[str]:
    """In the order of the alphabet, which is the same in every project."""
    return sorted({names[pk] for pk in classes})
