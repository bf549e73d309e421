"""Taking, resolving and dismissing an item, undoing that, and what each teaches the model.

Each takes the project's turn to write, so of two people who take one item, one is refused. Doing
the same thing twice changes nothing.
"""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from annotation import classes, in_passing, settling
from annotation.models import Annotation, Label, Member, Post, PostClass, Role
from jobs.problem import Problem
from monitoring.models.triage import Handling

State, Reason = Handling.State, Handling.Reason


@transaction.atomic
def take(member: Member, post: Post) -> None:
    """Say that you are on it. That is no judgement yet, so it teaches nothing."""
    earlier = _locked(member, post)
    if earlier is None:
        _record(member, post, state=State.TAKEN)
    elif earlier.closed or earlier.by_id != member.user_id:
        raise _too_late(earlier)


@transaction.atomic
def close(
    member: Member,
    post: Post,
    reason: str = "",
    confirmed: Sequence[PostClass] = (),
    priority: str = "",
) -> None:
    """Resolve an item, or with a `reason` dismiss it.

    `confirmed` and `priority` are what the person saw, or changed, and stands by.
    """
    state = State.DISMISSED if reason else State.RESOLVED
    earlier = _locked(member, post)
    own = earlier is not None and earlier.by_id == member.user_id
    if earlier and own and (earlier.state, earlier.reason) == (state, reason):
        return
    if earlier and (earlier.closed or not may_undo(member, earlier)):
        raise _too_late(earlier)
    lesson = _teach(member, post, reason, confirmed, priority)
    _record(member, post, state=state, reason=reason, was_taken=own, lesson=lesson)


@transaction.atomic
def undo(member: Member, post: Post) -> None:
    """One step back: a closed item to where it was, with its lesson withdrawn; a taken one open."""
    earlier = _locked(member, post)
    if earlier is None:
        return
    if not may_undo(member, earlier):
        raise Problem(f"This was {earlier}. Only they or a reviewer can undo that.")
    if earlier.lesson:
        in_passing.withdraw(earlier.lesson)
    if earlier.was_taken and earlier.by_id == member.user_id:
        _record(member, post, state=State.TAKEN, reason="", was_taken=False, lesson=None)
    else:
        earlier.delete()


def may_undo(member: Member, handling: Handling) -> bool:
    return handling.by_id == member.user_id or member.may(Role.REVIEWER)


def _teach(
    member: Member, post: Post, reason: str, confirmed: Sequence[PostClass], priority: str
) -> Annotation | None:
    project = member.project
    active = project.active_classes()
    label = Label.objects.filter(pk=post.wording_id).first()
    if label:
        confirmed = [each for each in active if each.pk in label.classes]
    if reason == Reason.IRRELEVANT:
        irrelevant = classes.irrelevant(active)
        confirmed, priority = [irrelevant] if irrelevant else [], "irrelevant"
    elif reason == Reason.NOT_URGENT and project.priorities:
        priority = "low"
    elif reason:
        # A duplicate, or a post that was already handled, may well have been urgent. And damage
        # that can wait is still damage.
        return None
    priority = priority if project.priorities else ""
    if label and (label.priority or not priority):
        return None  # it would add nothing to what people have said
    return in_passing.save(member, post, confirmed, priority)


def _locked(member: Member, post: Post) -> Handling | None:
    settling.lock(member.project)
    return Handling.objects.filter(pk=post.wording_id).first()


def _record(member: Member, post: Post, **fields: object) -> None:
    fields |= {"project": member.project, "by": member.user, "at": timezone.now()}
    Handling.objects.update_or_create(wording_id=post.wording_id, defaults=fields)


def _too_late(earlier: Handling) -> Problem:
    return Problem(f"This was already {earlier}, so nothing was changed.")
