"""What keeps urgent posts from the feed or from its webhook. A quiet feed must not mislead."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from annotation.models import Project, Wording
from jobs import service as jobs
from monitoring.models.sources import Source
from monitoring.models.triage import Delivery
from monitoring.triage import webhooks

NEWEST = 1000  # wordings, among which the unread are counted
LATELY = timedelta(hours=1)


def of(project: Project, has_model: bool) -> Iterator[str]:
    needed = {settings.JOBS[kind][0] for kind in ("arrivals", "alert", "score")}
    if needed.intersection(jobs.unserved_queues()):
        yield "No worker is running, so new posts are not read and no alert is sent."
    newest = Wording.objects.filter(pk__in=project.wordings.order_by("-pk").values("pk")[:NEWEST])
    if has_model and (unread := newest.filter(prediction=None).count()):
        yield f"The model has yet to read {unread:,}{' or more' * (unread == NEWEST)} of the posts."
    for source in project.sources.all():
        if source.state == Source.State.FAILING:
            yield f"The source {source} is failing."
        elif source.refused_at and timezone.now() - source.refused_at < LATELY:
            yield f"The source {source} could not read some of what it was given."
    if webhook := webhooks.find(project):
        tried = webhook.deliveries.filter(type=Delivery.Type.ALERT, attempts__gt=0)
        last = tried.order_by("-created_at").values_list("state", flat=True).first()
        if not webhook.enabled:
            yield "The webhook is paused, so alerts are not announced."
        elif last not in (None, Delivery.State.DELIVERED):
            yield "The webhook’s last alert was not delivered."
