"""Annotations that come of a person's work in triage, in sight of the model's answer.

They teach the model, but give way to every considered opinion, fill no place in the queue, and
are not counted as the person's labelling.
"""

from collections.abc import Sequence

from django.db import transaction

from annotation import saving, settling
from annotation.models import Annotation, Member, Post, PostClass
from jobs import service as jobs


@transaction.atomic
def save(
    member: Member, post: Post, classes: Sequence[PostClass], priority: str = ""
) -> Annotation | None:
    """None if the post measures the model, or if this person has already answered it."""
    project = member.project
    class_ids = saving.checked_ids(project, classes)
    settling.lock(project)
    own = Annotation.objects.filter(wording=post.wording_id, annotator=member.user, current=True)
    if not class_ids or post.wording.held_out or own.exists():
        return None
    annotation = project.annotations.create(
        post=post,
        wording_id=post.wording_id,
        annotator=member.user,
        classes=class_ids,
        priority=priority,
        origin=Annotation.Origin.TRIAGE,
    )
    _settle(annotation)
    return annotation


@transaction.atomic
def withdraw(annotation: Annotation) -> None:
    settling.lock(annotation.project)
    Annotation.objects.filter(pk=annotation.pk).update(current=False)
    _settle(annotation)


def _settle(annotation: Annotation) -> None:
    if settling.settle(annotation.project, [annotation.wording_id]):
        jobs.announce("labels changed", annotation.project_id)
