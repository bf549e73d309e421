"""What readers do to a line: pin or remove it, judge its truth, or correct its class."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation import saving
from annotation.models import Member, Post, PostClass, Project
from summarization.models import Mark


@transaction.atomic
def mark(
    member: Member,
    post: Post,
    placement: str | None = None,
    truth: str | None = None,
    classes: Sequence[PostClass] = (),
) -> Mark:
    """None leaves that side as it is, and an empty string clears it.

    `classes` is a reviewer's ruling, so it outranks other opinions and trains the model.
    """
    if classes:
        saving.label_all(member, [post.wording_id], classes)
    found, _ = Mark.objects.select_for_update().get_or_create(
        wording_id=post.wording_id, defaults={"project": member.project, "post": post}
    )
    if placement is not None:
        found.placement = placement
    if truth is not None:
        found.truth, found.judged_by = truth, member.user if truth else None
    found.updated_at = timezone.now()
    found.save()
    return found


def set_aside(project: Project) -> QuerySet[Mark]:
    """What is kept out of every briefing, the latest first."""
    barring = project.marks.filter(Mark.BARRING)
    return barring.select_related("post", "judged_by").order_by("-updated_at")
