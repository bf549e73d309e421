"""Saving, editing and withdrawing a person's annotations, and flagging posts."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet

from annotation import hints, leases, prepared, queue, reposts, settling, words
from annotation.models import (
    Annotation,
    Label,
    Member,
    Post,
    PostClass,
    Project,
    QueueItem,
    Role,
)
from jobs import service as jobs
from jobs.problem import Problem

LABELS_PER_REFIT = 3
MOST_IN_BULK = 5000


@transaction.atomic
def save(
    member: Member,
    post: Post,
    classes: Sequence[PostClass],
    spans: Sequence[Sequence[int]] | None = None,
    *,
    priority: str | None = None,
    hint: str | None = None,
    ruling: bool = False,
    key: UUID | None = None,
    seconds: float | None = None,
) -> Annotation:
    """Record an opinion, in place of this person's earlier one. No classes at all is a skip.

    A `priority` or a `hint` of None keeps the earlier one's. Saving the same answer or the same
    `key` again changes nothing.
    """
    project = member.project
    revision = settling.lock(project).revision
    # First, as what was saved stays saved even if its class has been retired since.
    for replayed in _with_key(key) if key else ():
        if replayed.annotator_id != member.user_id or replayed.post_id != post.pk:
            raise Problem("That key belongs to another annotation. Make a new one for each save.")
        return replayed

    class_ids = checked_ids(project, classes)
    spans = [list(span) for span in words.checked_spans(post.text, spans)] if spans else spans
    if spans and not class_ids:
        raise Problem("A rationale needs a class to justify. Choose one.")
    if ruling and not member.may(Role.REVIEWER):
        raise Problem("Only a reviewer or a manager can settle a post.")

    earlier = next(iter(_own(member.user, post.wording_id)), None)
    optional = {"priority": priority, "hint": hint and hints.checked(project, hint)}
    for field, given in optional.items():
        kept = getattr(earlier, field, "") if given is None else given
        optional[field] = kept if class_ids else ""
    priority = optional["priority"] or ""
    answer = {"classes": class_ids, "spans": spans, "ruling": ruling, **optional}
    if earlier:
        same = all(getattr(earlier, field) == value for field, value in answer.items())
        in_passing = earlier.origin == Annotation.Origin.TRIAGE
        if same and earlier.post_id == post.pk and not (ruling or in_passing):
            return earlier
        _supersede(earlier)

    items = _queue_items(post.wording_id)
    held = next((item for item in items if item.holder_id == member.user_id), None)
    accepted = held is not None and _as_suggested(project, held, post, class_ids, spans, priority)
    annotation = Annotation.objects.create(
        project=project,
        post=post,
        wording_id=post.wording_id,
        annotator=member.user,
        origin=Annotation.Origin.ACCEPTED if accepted else Annotation.Origin.TYPED,
        key=key,
        seconds=seconds,
        **answer,
    )
    had_opinion = bool(earlier and earlier.considered)
    _count_saves(member, bool(class_ids) - had_opinion)
    if ruling and class_ids:
        QueueItem.objects.filter(wording=post.wording_id).delete()
    elif class_ids and not had_opinion:
        _fill_slot(items, held)
    elif held:
        QueueItem.objects.filter(pk=held.pk).update(holder=None, held_until=None)
    if had_opinion and not class_ids:
        _ask_again(project, post)
    settling.settle(project, [post.wording_id])
    if project.tally.revision // LABELS_PER_REFIT > revision // LABELS_PER_REFIT:
        jobs.announce("labels changed", project.pk)
    return annotation


@transaction.atomic
def withdraw(member: Member, post: Post) -> None:
    """Undo: the annotation goes into the history, and the post back into this person's hand."""
    project = member.project
    settling.lock(project)
    for earlier in _own(member.user, post.wording_id):
        _supersede(earlier)
        if earlier.considered:
            _count_saves(member, -1)
        # A refill may have dropped a skipped post from the queue.
        if earlier.considered or not QueueItem.objects.filter(wording=post.wording_id).exists():
            _ask_again(project, post)
        leases.take_back(member, post)
        settling.settle(project, [post.wording_id])
        jobs.announce("labels changed", project.pk)


@transaction.atomic
def label_all(
    member: Member, wording_ids: Collection[int], classes: Sequence[PostClass], priority: str = ""
) -> int:
    """A reviewer's ruling on many posts at once. Rationales that agree with it are kept.

    Without a priority, the posts keep theirs. A priority alone goes to those whose classes are
    settled, and they keep these.
    """
    project = member.project
    class_ids = checked_ids(project, classes)
    if not (class_ids or priority):
        raise Problem("Choose the class that these posts should have.")
    if len(wording_ids) > MOST_IN_BULK:
        raise Problem(f"Label at most {MOST_IN_BULK:,} posts at once. Narrow the filter.")
    settling.lock(project)
    first_posts = {pk: each.first for pk, each in reposts.groups(project, wording_ids).items()}
    ruled = dict.fromkeys(first_posts, class_ids)
    if not class_ids:
        settled = Label.objects.filter(pk__in=first_posts, disputed=False)
        ruled = dict(settled.values_list("pk", "classes"))
    own = Annotation.objects.filter(wording__in=ruled, annotator=member.user, current=True)
    earlier = {each.wording_id: each for each in own.exclude(classes=())}
    own.update(current=False)
    rulings = []
    for pk, ids in ruled.items():
        ruling = Annotation(project=project, wording_id=pk, post_id=first_posts[pk], ruling=True)
        ruling.annotator, ruling.classes, ruling.priority = member.user, ids, priority
        if before := earlier.get(pk):
            ruling.priority, ruling.hint = priority or before.priority, before.hint
            if before.classes == ids:
                ruling.post_id, ruling.spans = before.post_id, before.spans
        rulings.append(ruling)
    Annotation.objects.bulk_create(rulings)
    _count_saves(member, len(rulings) - sum(each.considered for each in earlier.values()))
    project.queue.filter(wording__in=ruled).delete()
    settling.settle(project, ruled)
    jobs.announce("labels changed", project.pk)
    return len(rulings)


@prepared.rows
def _with_key(key: UUID) -> QuerySet[Annotation]:
    return Annotation.objects.filter(key=key)


@prepared.rows
def _own(user: User, wording_id: int) -> QuerySet[Annotation]:
    """One at most."""
    return Annotation.objects.filter(wording=wording_id, annotator=user, current=True)


@prepared.rows
def _queue_items(wording_id: int) -> QuerySet[QueueItem]:
    return QueueItem.objects.filter(wording=wording_id).select_related("wording")


@prepared.change
def _remove_item(item_id: int) -> None:
    QueueItem.objects.filter(pk=item_id).delete()


@prepared.change
def _add_saves(member_id: int, more: int) -> None:
    Member.objects.filter(pk=member_id).update(saves=F("saves") + more)


def _supersede(annotation: Annotation) -> None:
    Annotation.objects.filter(pk=annotation.pk).update(current=False)


def checked_ids(project: Project, classes: Sequence[PostClass]) -> tuple[int, ...]:
    class_ids = tuple(sorted({each.pk for each in classes}))
    if len(class_ids) > 1 and not project.multi_label:
        raise Problem(f"A post in {project} has one class. Choose one.")
    for each in classes:
        if each.retired:
            raise Problem(f"The class “{each}” has been retired. Choose another.")
    return class_ids


def _as_suggested(
    project: Project,
    item: QueueItem,
    post: Post,
    class_ids: tuple[int, ...],
    spans: Sequence[Sequence[int]] | None,
    priority: str,
) -> bool:
    shown = leases.suggestion(project, item)
    if not shown or class_ids != shown.classes or priority not in ("", shown.priority):
        return False
    return spans is None or settling.token_indices(post.text, spans) == item.suggested_rationale


def _count_saves(member: Member, more: int) -> None:
    if more:
        _add_saves(member.pk, more)
        member.saves += more


def _fill_slot(items: Sequence[QueueItem], held: QueueItem | None) -> None:
    """One opinion fewer is wanted. Those still wanted outlive refills, and come first."""
    filled = held or next((item for item in items if item.holder_id is None), None)
    if filled is None:  # this opinion came unasked, and those who were asked are at work
        return
    _remove_item(filled.pk)
    if rest := [item.pk for item in items if item is not filled]:
        QueueItem.objects.filter(pk__in=rest).update(pinned=True, rank=queue.SECOND_OPINION)


def _ask_again(project: Project, post: Post) -> None:
    slots = QueueItem.objects.filter(wording=post.wording_id).values_list("slot", flat=True)
    if slots or not settling.opinions(project).filter(wording=post.wording_id).exists():
        project.queue.create(
            wording_id=post.wording_id,
            post=post,
            slot=max(slots, default=-1) + 1,
            rank=queue.SECOND_OPINION,
            pinned=True,
            reason="An earlier answer was withdrawn.",
            wants_rationale=queue.budget(project).left > 0,
        )
