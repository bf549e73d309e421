"""What a manager does with a project's webhook."""

from django.db import transaction
from django.db.models import QuerySet, Subquery
from django.utils import timezone

from annotation import settling
from annotation.models import Project
from jobs import service as jobs
from jobs.problem import Problem
from monitoring import hosts
from monitoring.models.triage import Delivery, Webhook, new_secret
from monitoring.triage import alerts, candidates

LOGGED = 50


def find(project: Project) -> Webhook | None:
    return Webhook.objects.filter(project=project).first()


@transaction.atomic
def configure(project: Project, url: str, enabled: bool = True) -> Webhook:
    """Set the address, pause or resume. What came during a pause is not announced afterwards."""
    settling.lock(project)
    webhook = find(project) or Webhook(project=project, enabled=False)
    if enabled or url != webhook.url:
        hosts.check(url)
    if enabled and not webhook.enabled:
        alerts.start_from_now(webhook)
    webhook.url, webhook.enabled = url, enabled
    webhook.save()
    return webhook


def remove(project: Project) -> None:
    Webhook.objects.filter(project=project).delete()


def renew_secret(project: Project) -> None:
    Webhook.objects.filter(pk=_required(project).pk).update(secret=new_secret())


def test(project: Project) -> Delivery:
    """Have a worker send one message, once."""
    delivery, _ = _required(project).deliveries.get_or_create(
        type=Delivery.Type.TEST, state=Delivery.State.WAITING
    )
    jobs.request("alert", project.pk)
    return delivery


def retry(project: Project) -> int:
    """Try now the alerts that failed or wait for a retry. Returns how many there are."""
    unsent = _required(project).deliveries.exclude(type=Delivery.Type.TEST)
    count = unsent.filter(state__in=[Delivery.State.FAILED, Delivery.State.WAITING]).update(
        state=Delivery.State.WAITING, due_at=timezone.now()
    )
    jobs.request("alert", project.pk)
    return count


def log(project: Project) -> QuerySet[Delivery]:
    """The latest messages, the newest first."""
    messages = Delivery.objects.filter(webhook=project.pk).exclude(state=Delivery.State.COUNTED)
    post = Subquery(candidates.first_post("wording").values("external_id"))
    return messages.annotate(post=post).order_by("-pk")[:LOGGED]


def _required(project: Project) -> Webhook:
    if webhook := find(project):
        return webhook
    raise Problem(f"{project} has no webhook. Give it an address first.")
