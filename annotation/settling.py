"""The one rule that turns opinions into the label that models train on.

1. The latest ruling by a reviewer stands.
2. Otherwise the classes that most people gave win, and a tie goes to the latest. With several
   classes a post, each class that half of the people gave is kept.
3. The rationale is the words marked by at least half of those who gave the winning classes and
   were asked for one.
4. The priority is the ruling's, or else the middle one of those given, or the higher of the two in
   the middle.
5. What was said in passing, in triage, counts only where nobody gave a considered answer: for the
   classes, and apart from them for the priority.
6. The hint is the ruling's, or else the one that most gave, and a tie goes to the latest. A hint
   that a file gave with no class counts too, once the text has a label.

Skips, and the annotations of members whom a manager left out, are not opinions.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from statistics import mode
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.lookups import In

from annotation import prepared, priorities, words
from annotation.models import Annotation, Label, Member, Project, Tally
from jobs.batches import in_batches

BATCH = 2000


class Opinion(NamedTuple):
    classes: tuple[int, ...]
    rationale: tuple[int, ...] | None = None
    ruling: bool = False
    priority: str = ""
    in_passing: bool = False
    hint: str = ""


class Verdict(NamedTuple):
    classes: tuple[int, ...]
    rationale: tuple[int, ...] | None
    disputed: bool
    priority: str = ""
    hint: str = ""


def verdict(opinions: Sequence[Opinion], multi_label: bool = False) -> Verdict:
    """Settle one or more opinions, oldest first. At least one has a class."""
    hints = [each.hint for each in reversed(opinions) if each.hint]
    opinions = [each for each in opinions if each.classes]
    ruling = next((each for each in reversed(opinions) if each.ruling), None)
    hint = (ruling and ruling.hint) or mode(hints or [""])
    considered = [each for each in opinions if not each.in_passing]
    priority = (ruling and ruling.priority) or _middle(considered) or _middle(opinions)
    opinions = considered or opinions
    if ruling and ruling.rationale is not None:
        return Verdict(ruling.classes, ruling.rationale, False, priority, hint)
    votes = Counter(each.classes for each in reversed(opinions))
    classes = ruling.classes if ruling else votes.most_common(1)[0][0]
    if multi_label and not ruling:
        classes = _by_half([each.classes for each in opinions]) or classes
    marked = [
        each.rationale
        for each in opinions
        if each.rationale is not None and set(each.classes) & set(classes)
    ]
    # Three people who marked three different phrases did not say that no word matters.
    rationale = (_by_half(marked) or marked[-1]) if marked else None
    return Verdict(classes, rationale, len(votes) > 1 and not ruling, priority, hint)


def opinions(project: Project) -> QuerySet[Annotation]:
    """The annotations that count."""
    return _counted(project).exclude(classes=())


def token_indices(text: str, spans: Sequence[Sequence[int]] | None) -> tuple[int, ...] | None:
    return None if spans is None else words.overlapping(words.read_words(text), spans)


@transaction.atomic(savepoint=False)
def settle(project: Project, wording_ids: Collection[int]) -> int:
    """Bring these wordings' labels in line with their opinions. Returns how many changed."""
    return sum(_settle(project, list(ids)) for ids in in_batches(sorted(wording_ids), BATCH))


def lock(project: Project) -> Tally:
    """Take the project's turn to write labels and leases, until the transaction ends.

    SQLite has one writer anyway. On PostgreSQL this keeps two saves from each settling a wording
    without the other's opinion, and two people from leasing one post.
    """
    [project.tally] = _locked_tally(project.pk)
    return project.tally


def _counted(project: Project) -> QuerySet[Annotation]:
    left_out = Member.objects.filter(project=project, counted=False).values("user_id")
    return Annotation.objects.filter(current=True).exclude(annotator__in=left_out)


def _settle(project: Project, ids: list[int]) -> int:
    tally = lock(project)
    held: defaultdict[int, list[Opinion]] = defaultdict(list)
    for pk, classes, spans, ruling, priority, hint, origin, text in _opinions_of(project, ids):
        in_passing = origin == Annotation.Origin.TRIAGE
        marked = token_indices(text, spans)
        held[pk].append(Opinion(classes, marked, ruling, priority, in_passing, hint))
    old = {row[0]: Verdict(*row[1:]) for row in _labels_of(ids)}
    new = {
        pk: verdict(each, project.multi_label)
        for pk, each in held.items()
        if any(one.classes for one in each)
    }

    gone = old.keys() - new.keys()
    changed = [
        Label(wording_id=pk, project=project, **each._asdict())
        for pk, each in new.items()
        if each != old.get(pk)
    ]
    if gone:
        Label.objects.filter(pk__in=gone).delete()
    if changed:
        Label.objects.bulk_create(
            changed,
            update_conflicts=True,
            unique_fields=["wording"],
            update_fields=[*Verdict._fields, "updated_at"],
        )
    if gone or changed:
        tally.labels += len(new) - len(old)
        tally.rationales += _with_rationale(new.values()) - _with_rationale(old.values())
        tally.revision += len(gone) + len(changed)
        _store_counts(tally.pk, tally.labels, tally.rationales, tally.revision)
    return len(gone) + len(changed)


@prepared.rows
def _locked_tally(project_id: int) -> QuerySet[Tally]:
    return Tally.objects.select_for_update().filter(pk=project_id)


@prepared.change
def _store_counts(project_id: int, labels: int, rationales: int, revision: int) -> None:
    row = Tally.objects.filter(pk=project_id)
    row.update(labels=labels, rationales=rationales, revision=revision)


@prepared.rows
def _opinions_of(project: Project, ids: list[int]) -> QuerySet[Annotation, tuple[Any, ...]]:
    rows = (
        _counted(project).exclude(classes=(), hint="").filter(In(F("wording"), ids)).order_by("pk")
    )
    return rows.values_list(
        "wording_id", "classes", "spans", "ruling", "priority", "hint", "origin", "post__text"
    )


@prepared.rows
def _labels_of(ids: list[int]) -> QuerySet[Label, tuple[Any, ...]]:
    return Label.objects.filter(In(F("pk"), ids)).values_list("pk", *Verdict._fields)


def _by_half(choices: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    counts = Counter(item for choice in choices for item in choice)
    return tuple(sorted(item for item, count in counts.items() if 2 * count >= len(choices)))


def _middle(opinions: Sequence[Opinion]) -> str:
    given = [each.priority for each in opinions]
    ranked = sorted(filter(None, given), key=priorities.SCORES.__getitem__)
    return ranked[len(ranked) // 2] if ranked else ""


def _with_rationale(verdicts: Collection[Verdict]) -> int:
    return sum(each.rationale is not None for each in verdicts)
