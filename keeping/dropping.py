"""Deleting a project: out of everyone's reach at once, and then a table and a batch at a time."""

import time
from graphlib import TopologicalSorter

from django.apps import apps
from django.db import models, transaction

from annotation import bulk, settling, text_index
from annotation.models import Project, Tally, Wording
from jobs import runner, storage
from jobs import service as jobs
from jobs.models import Job
from keeping import erasing, files, scrubbing
from monitoring.models.triage import Webhook

BATCH = 2000
Table = type[models.Model]


@transaction.atomic
def request(project: Project) -> None:
    """Its name is free at once. Nothing is scheduled for it any more, and its jobs stop."""
    settling.lock(project)
    nameless = f"~{project.pk}"  # which no name makes a slug of
    Project.objects.filter(pk=project.pk).update(
        deleting=True, slug=nameless, name=nameless, guidelines="", learned_order=False
    )
    project.members.all().delete()
    project.invitations.all().delete()
    project.sources.update(paused=True)
    project.briefings.update(due_at=None, after_training=False)
    Webhook.objects.filter(pk=project.pk).update(enabled=False)
    _remove_files(project, only="uploads/")  # while the jobs that name some are still active
    for job in Job.objects.filter(project_id=project.pk, state__in=Job.ACTIVE):
        jobs.cancel(job)
    jobs.request("purge", project.pk)


def drop(project: Project, job: Job, report: runner.Report) -> None:
    others = Job.objects.filter(project_id=project.pk).exclude(pk=job.pk)
    while others.filter(state=Job.State.RUNNING).update(cancelling=True):
        report("Waiting for the project's jobs to stop", 0)
        time.sleep(0.5)
        runner.recover()
    others.delete()
    _remove_files(project)
    paths = _paths_to_project()
    for done, (table, path) in enumerate(paths.items()):
        keys = bulk.keys(table._base_manager.filter(**{path: project.pk}))
        for share, batch in erasing.in_turns(keys, BATCH):
            report("Deleting the project", (done + share) / len(paths))
            rows = table._base_manager.filter(pk__in=bulk.among(batch))
            with transaction.atomic():
                if table is Wording:
                    text_index.remove(rows.values_list("pk", "joined_tokens"))
                rows.only("pk").delete()
    scrubbing.scrub(report)
    # The row goes last: for as long as it is there, a deletion that failed is taken up again.
    with transaction.atomic():
        others.delete()
        Project.objects.filter(pk=project.pk).delete()


def _remove_files(project: Project, only: str = "") -> None:
    tables = {each._meta.db_table: each for each in apps.get_models()}
    for each in files.named(tables, project.pk):
        if each.path.startswith(only):
            storage.delete(each.path.rstrip("/"))


def _paths_to_project() -> dict[Table, str]:
    """Every app's tables that go with a project, each before those that it points to."""
    paths: dict[Table, str] = {Project: "pk"}
    pointing: dict[Table, set[Table]] = {}
    found: list[Table] = [Project]
    for table in found:  # which grows, so that the shortest path is found first
        links = [
            (each, field)
            for each in apps.get_models(include_auto_created=True)
            for field in each._meta.concrete_fields
            if isinstance(field, models.ForeignKey) and field.related_model is table
            if each is not table and field.remote_field.on_delete is models.CASCADE
        ]
        pointing[table] = {each for each, _ in links}
        for each, field in links:
            if each not in paths:
                paths[each] = f"{field.name}__{paths[table]}"
                found.append(each)
    order = TopologicalSorter(pointing).static_order()
    return {each: paths[each] for each in order if each not in (Project, Tally)}
