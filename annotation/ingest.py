"""Stores a batch of checked records in one short transaction."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F

from annotation import classes, draws, settling, words
from annotation.models import Annotation, Import, Post, Project, Tally, Wording
from annotation.records import Record
from annotation.schemes import Entry


@transaction.atomic
def store(project: Project, records: Sequence[Record], source: Import | None = None) -> None:
    settling.lock(project)
    labels = [name for each in records for answer in each.answers for name in answer.labels]
    classes.ensure(project, [Entry(name) for name in dict.fromkeys(labels)])
    known = classes.by_name(project)
    labelled, new_wordings = set(), 0
    for record in records:
        joined = " ".join(words.tokens(record.text))
        digest = draws.digest(joined)
        wording, new = Wording.objects.get_or_create(
            project=project,
            digest=digest,
            defaults={
                "joined_tokens": joined,
                "split": record.split or draws.split(project, digest),
                "split_given": bool(record.split),
            },
        )
        new_wordings += new
        post = Post.objects.create(
            project=project,
            external_id=record.id,
            text=record.text,
            wording=wording,
            created_at=record.created_at,
            author=record.author,
            split=record.split,
            source=source,
        )
        for answer in record.answers:
            Annotation.objects.create(
                project=project,
                post=post,
                wording=wording,
                credit=answer.by,
                source=source,
                origin=Annotation.Origin.IMPORTED,
                classes=sorted({known[classes.name_key(name)].pk for name in answer.labels}),
                spans=answer.rationales,
            )
            labelled.add(wording.pk)
    Tally.objects.filter(pk=project.pk).update(
        posts=F("posts") + len(records), wordings=F("wordings") + new_wordings
    )
    settling.lock(project)
    settling.settle(project, labelled)
