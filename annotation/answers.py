"""Turns the answers in a file into annotations. `ingest` calls it, under the project's lock."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from annotation import bulk, classes, hints, schemes, settling
from annotation.fields import IntegersField
from annotation.models import Annotation, Import, Label, Project
from annotation.names import name_key
from annotation.reading.report import ImportReport
from annotation.records import Record

REPLACED = "These posts had another answer from a file, under the same name. The later one stands."
_COLUMNS = (
    *("classes", "spans", "priority", "hint", "ruling", "origin", "credit", "post_id"),
    *("wording_id", "project_id", "source_id", "current", "created_at"),
)


class Stored(NamedTuple):
    """A post that is in the database."""

    pk: int
    wording_id: int
    text: str
    known: bool  # before this batch


class _Said(NamedTuple):
    classes: tuple[int, ...]
    spans: list[list[int]] | None
    priority: str
    hint: str
    ruling: bool

    def after(self, earlier: "_Said") -> "_Said":
        """An answer that only says less than the earlier one takes nothing away from it."""
        hint = self.hint or earlier.hint
        if self.classes and self.classes != earlier.classes:
            return self._replace(hint=hint)
        spans = earlier.spans if self.spans is None else self.spans
        priority = self.priority or earlier.priority
        return _Said(earlier.classes, spans, priority, hint, self.ruling or earlier.ruling)


def store(
    project: Project,
    answered: Sequence[tuple[Record, Stored]],
    source: Import | None,
    report: ImportReport,
) -> None:
    if not answered:
        return
    class_ids = _class_ids(project, [record for record, _ in answered])
    standing, replaceable = _standing([post.pk for _, post in answered if post.known])
    settled = _settled_by_others([post.wording_id for _, post in answered if post.known], source)
    fresh: dict[tuple[int, str], tuple[Any, ...]] = {}
    spelled = hints.by_name(project)
    as_stored = IntegersField().get_prep_value
    for record, post in answered:
        for answer in record.answers:
            spans = answer.rationales if post.text == record.text else None
            said = _Said(
                tuple(sorted({class_ids[name] for name in answer.labels})),
                None if spans is None else [list(span) for span in spans],
                answer.priority,
                answer.hint and spelled.get(name_key(answer.hint), answer.hint),
                answer.ruling,
            )
            key = post.pk, answer.by
            if earlier := standing.get(key):
                if (said := said.after(earlier)) == earlier:
                    continue
                if key in replaceable or key in fresh:
                    report.note(REPLACED, f"id {record.id}")
            elif not answer.by and post.known and _echoes(said, post, settled.get(post.wording_id)):
                continue
            standing[key] = said
            written = None if said.spans is None else orjson.dumps(said.spans).decode()
            fresh[key] = (
                as_stored(said.classes),
                written,
                *said[2:],
                answer.origin,
                answer.by,
                *post[:2],
            )

    replaced = [replaceable[key] for key in fresh.keys() & replaceable.keys()]
    Annotation.objects.filter(pk__in=replaced).update(current=False)
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    shared = (project.pk, source.pk if source else None, True, now)
    bulk.insert(Annotation, _COLUMNS, [(*row, *shared) for row in fresh.values()])
    report.annotations += len(fresh)
    if wording_ids := {row[-1] for row in fresh.values()}:
        settling.settle(project, wording_ids)


def _class_ids(project: Project, records: Sequence[Record]) -> dict[str, int]:
    names = dict.fromkeys(name for each in records for one in each.answers for name in one.labels)
    known = classes.by_name(project)
    if new := [name for name in names if name_key(name) not in known]:
        classes.ensure(project, schemes.entries_for(new, known))
        known = classes.by_name(project)
    return {name: known[name_key(name)].pk for name in names}


def _standing(
    post_ids: Sequence[int],
) -> tuple[dict[tuple[int, str], _Said], dict[tuple[int, str], int]]:
    """The current answers by post and name, and the ids of those among them that files gave."""
    standing, imported = {}, {}
    rows = Annotation.objects.filter(post__in=bulk.among(post_ids), current=True).values_list(
        "pk", "post_id", "annotator__username", "credit", *_Said._fields
    )
    for pk, post_id, username, credit, *said in rows:
        if username is None:
            standing[post_id, credit], imported[post_id, credit] = _Said(*said), pk
        else:
            standing.setdefault((post_id, username), _Said(*said))
    return standing, imported


def _settled_by_others(wording_ids: Sequence[int], source: Import | None) -> dict[int, Label]:
    others = Annotation.objects.filter(wording__in=bulk.among(wording_ids), current=True)
    others = others.filter(~Q(source=source) if source else Q(annotator__isnull=False))
    return Label.objects.filter(pk__in=others.values("wording")).in_bulk()


def _echoes(said: _Said, post: Stored, label: Label | None) -> bool:
    """Whether this is the project's own label, back from an export. It is not one more vote."""
    if label is None or said.classes != label.classes:
        return False
    if said.priority not in ("", label.priority) or said.hint not in ("", label.hint):
        return False
    return said.spans is None or settling.token_indices(post.text, said.spans) == label.rationale
