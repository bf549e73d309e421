"""The `alert` job: sends a webhook's messages as Standard Webhooks 1.0 has it, and retries them.

A crash between a message and its record sends it again, under the same `webhook-id`.
"""

import base64
import hmac
import random
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

import orjson
from django.conf import settings
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from annotation import classes
from jobs import service as jobs
from jobs.models import Job
from jobs.problem import Problem
from jobs.runner import Report
from monitoring import hosts
from monitoring.models.triage import Delivery, Webhook
from monitoring.triage import alerts, items

# Seconds before each retry: a day in all, after which an alert is of no use.
WAITS = [5, 30, 120, 600, 1800, 2 * 3600, 6 * 3600, 15 * 3600]
LOOK_EVERY = timedelta(seconds=30)
_OVERLOADED = {429, 502, 503, 504}
_GONE = 410


def run(job: Job, report: Report) -> None:
    webhooks = Webhook.objects.filter(pk=job.project_id).select_related("project")
    if webhook := webhooks.filter(enabled=True).first():
        alerts.look(webhook)
    # One at a time from the table, so that a manager's change counts from the next message.
    while delivery := _due().filter(webhook=job.project_id).select_related("webhook").first():
        report("Announcing alerts", 0)
        _attempt(delivery)


def request_due() -> None:
    """Runs at every worker's heartbeat. No event tells of each label, so it also looks in."""
    unwatched = Webhook.objects.filter(enabled=True, looked_at__lt=timezone.now() - LOOK_EVERY)
    waiting = _due().order_by().values_list("webhook", flat=True).distinct()
    for project_id in {*unwatched.values_list("pk", flat=True), *waiting}:
        jobs.request("alert", project_id)


def signature(secret: str, message_id: str, timestamp: int, body: bytes) -> str:
    key = base64.b64decode(secret.removeprefix("whsec_"))
    digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


def _due() -> QuerySet[Delivery]:
    waiting = Delivery.objects.filter(state=Delivery.State.WAITING, due_at__lte=timezone.now())
    return waiting.filter(Q(webhook__enabled=True) | Q(type=Delivery.Type.TEST)).order_by("pk")


def _attempt(delivery: Delivery) -> None:
    status, asked_wait = 0, 0.0
    try:
        reply = _send(delivery)
        status, asked_wait = reply.status, min(reply.retry_after, WAITS[-1])
        outcome = f"It answered {status}."
    except Problem as problem:
        outcome = str(problem)

    now, due_at = timezone.now(), delivery.due_at
    if 200 <= status < 300:
        state = Delivery.State.DELIVERED
    elif status == _GONE:
        state, outcome = Delivery.State.FAILED, "It answered 410 Gone, so the webhook is paused."
        Webhook.objects.filter(pk=delivery.webhook_id).update(enabled=False)
    elif delivery.type == Delivery.Type.TEST or delivery.attempts >= len(WAITS):
        state = Delivery.State.FAILED
    else:
        wait = max(WAITS[delivery.attempts] * random.uniform(1, 1.2), asked_wait)
        state, due_at = Delivery.State.WAITING, now + timedelta(seconds=wait)
        if not status or status in _OVERLOADED:  # the others would fare no better just now
            pause = timedelta(seconds=max(WAITS[0], asked_wait))
            others = _due().filter(webhook=delivery.webhook_id).exclude(type=Delivery.Type.TEST)
            others.update(due_at=now + pause)
    Delivery.objects.filter(pk=delivery.pk).update(
        state=state, outcome=outcome[:300], due_at=due_at, attempts=delivery.attempts + 1
    )


def _send(delivery: Delivery) -> hosts.Reply:
    webhook, timestamp = delivery.webhook, int(timezone.now().timestamp())
    message = {"type": delivery.type, "timestamp": delivery.created_at, "data": _data(delivery)}
    body = orjson.dumps(message, option=orjson.OPT_UTC_Z)
    headers = {
        "Content-Type": "application/json",
        "webhook-id": str(delivery),
        "webhook-timestamp": str(timestamp),
        "webhook-signature": signature(webhook.secret, str(delivery), timestamp, body),
    }
    return hosts.request("POST", webhook.url, headers, body)


def _data(delivery: Delivery) -> dict[str, Any]:
    project = delivery.webhook.project
    data: dict[str, Any] = {"project": project.slug}
    page = reverse("triage", args=[project.slug])
    if delivery.type == Delivery.Type.OVERFLOW:
        data["count"], page = delivery.count, f"{page}?{urlencode({'least': 'alert'})}"
    elif delivery.wording_id:
        found = items.of(project, items.scale_of(project), [delivery.wording_id])
        if not found:
            raise Problem("The post has been deleted.")
        data["item"] = items.as_json(found[0], project, classes.names(project))
        page += f"?{urlencode({'post': found[0].post.external_id})}"
    return data | {"url": settings.PUBLIC_URL + page if settings.PUBLIC_URL else None}
