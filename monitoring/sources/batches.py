"""Posts that another program sends. A batch that is sent again adds nothing."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from annotation.models import Project
from annotation.reading import checking
from annotation.reading.dates import Dates
from annotation.reading.ids import Ids
from annotation.reading.report import ImportReport
from annotation.records import Record
from jobs.problem import Problem
from monitoring.models.sources import Source
from monitoring.sources import intake, labels
from monitoring.sources.haul import Haul

MOST_BYTES = 2 << 20


def receive(
    project: Project, posts: Sequence[Any], deletions: Sequence[str], sift: bool = False
) -> dict[str, Any]:
    """Stores the posts that can be, and says of each other one why not."""
    source, _ = project.sources.get_or_create(
        key=Source.Kind.API, defaults={"kind": Source.Kind.API, "name": "Batches"}
    )
    source.sifted = sift  # each batch says
    haul = Haul({}, deletions=list(deletions))
    report = haul.report
    ids, check, refusals = Ids(), labels.Check(project, report.note), []
    for index, fields in enumerate(posts):
        try:
            haul.posts.append(check(_record(project, fields, ids, report, f"post {index}")))
        except Problem as problem:
            refusals.append({"index": index, "cause": intake.shown(str(problem))})
            haul.refuse(f"A post in a batch was refused. {problem}")
    try:
        counts = intake.take(source, haul)
    except intake.Overtaken:
        raise Problem(
            "Batches are paused in this project, and nothing was stored. A manager can resume "
            "them on the Sources page."
        ) from None
    told = {"already_there": report.already_there, "notes": report.as_json()["notes"]}
    return asdict(counts) | told | {"refusals": refusals}


def _record(project: Project, fields: Any, ids: Ids, report: ImportReport, place: str) -> Record:
    def note(message: str) -> None:
        report.note(message, place)

    if not isinstance(fields, dict):
        raise Problem('A post is an object, such as {"id": "1", "text": "The bridge is down"}.')
    dates = Dates(project.zone)
    record = checking.record(fields, dates, note)
    if not record.text.strip():
        raise Problem("It has no `text`.")
    if dates.doubtful:
        raise Problem(f"“{dates.doubtful}” could be either of two days. Write it as 2026-03-14.")
    if record.id:
        ids.tell_apart(record, note)
    else:
        ids.supply(record)
    return record
