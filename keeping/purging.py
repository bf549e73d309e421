"""The `purge` job: deletes what is past a project's retention period, and what deleting left."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import bulk
from annotation.models import Post, Project, Tombstone
from jobs import service as jobs
from jobs.models import Job
from jobs.runner import Report
from keeping import dropping, erasing, leftovers, scrubbing
from monitoring.tracking import forgetting

EVERY = timedelta(hours=1)


def request_due() -> None:
    """Runs at every worker's heartbeat."""
    recent = Q(state__in=Job.ACTIVE) | Q(created_at__gt=timezone.now() - EVERY)
    purged = Exists(Job.objects.filter(recent, kind="purge", project_id=OuterRef("pk")))
    has_deleted = Exists(Tombstone.objects.filter(project=OuterRef("pk")))
    due = Project.objects.filter(Q(deleting=True) | Q(retention_days__gt=0) | has_deleted, ~purged)
    for pk in due.values_list("pk", flat=True):
        jobs.request("purge", pk, routine=True)


def expired(project: Project, days: int) -> QuerySet[Post]:
    """Posts arrive in the order of their keys, so only the oldest ones are looked at."""
    cutoff = _cutoff(days)
    posts = project.posts.filter(arrived_at__lt=cutoff)
    first_young = project.posts.filter(arrived_at__gte=cutoff).order_by("pk").first()
    return posts.filter(pk__lt=first_young.pk) if first_young else posts


def run(job: Job, report: Report) -> dict[str, Any]:
    project = Project.objects.filter(pk=job.project_id).first()
    if project is None:
        return {}
    if project.deleting:
        dropping.drop(project, job, report)
        return {}
    count = 0
    if days := project.retention_days:
        count = erasing.erase(project, bulk.keys(expired(project, days)), report)
        old = project.rejected_posts.filter(arrived_at__lt=_cutoff(days))
        forgetting.delete_rejected(project, old)
        leftovers.of_imports(project, before=_cutoff(days))
    # Each deletion leaves a tombstone, also one that an author makes through a live source.
    last = project.tombstones.aggregate(last=Max("pk"))["last"]
    earlier = Job.objects.filter(kind="purge", project_id=project.pk, state=Job.State.DONE)
    if not (job.params.get("routine") and any(e.result.get("purged") == last for e in earlier)):
        leftovers.of_briefings(project)
        leftovers.of_replays(project)
        if not scrubbing.scrub(report):
            return {"expired": count}  # and so the next routine job goes on with it
    return {"expired": count, "purged": last}


def _cutoff(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)
