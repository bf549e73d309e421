"""Decides which items a webhook announces: each alert once, and only while it is news.

A text is looked at when the model first reads it, and when a person labels it. So a new model
that rescores the whole project announces nothing, and nor does a file of old posts.
"""

from datetime import datetime, timedelta
from uuid import NAMESPACE_OID, uuid5

from django.db import transaction
from django.db.models import Exists, Max, Min, OuterRef, Q, Subquery
from django.utils import timezone

from annotation import bulk, settling
from annotation.models import Annotation, Label, Wording
from monitoring.models.triage import Delivery, Webhook
from monitoring.triage import candidates, feed, items

NEWS_FOR = timedelta(hours=24)  # a post from a file is news only this long after it was posted
MOST_A_MINUTE = 20
OVERLAP = timedelta(minutes=1)  # a label is stamped before its transaction ends


def look(webhook: Webhook) -> None:
    """Queue the messages for what has become an alert since the last look."""
    project, now = webhook.project, timezone.now()
    last_wording = _read_up_to(webhook)
    weighed = candidates.weighed(items.scale_of(project), _news(webhook, now))
    alerts = [each for each in weighed if each.urgency >= project.alert_level]
    best_first = [each.wording_id for each in feed.ranked(alerts, feed.clock(project))]
    with transaction.atomic():
        settling.lock(project)
        # Unless a manager has paused, restarted or removed it meanwhile.
        unchanged = Webhook.objects.filter(pk=webhook.pk, enabled=True, looked_at=webhook.looked_at)
        if unchanged.update(last_wording=last_wording, looked_at=now) and best_first:
            _queue(webhook, best_first, now)


def start_from_now(webhook: Webhook) -> None:
    """What is already in the project is no news."""
    webhook.last_wording = Wording.objects.aggregate(last=Max("pk"))["last"] or 0
    webhook.looked_at = timezone.now()


def _read_up_to(webhook: Webhook) -> int:
    """The model reads the newest texts first, so the next look starts at the oldest unread one."""
    ends = Wording.objects.filter(pk__gt=webhook.last_wording, project=webhook.pk).aggregate(
        last=Max("pk"), unread=Min("pk", filter=Q(prediction=None))
    )
    return ends["unread"] - 1 if ends["unread"] else ends["last"] or webhook.last_wording


def _news(webhook: Webhook, now: datetime) -> set[int]:
    first = candidates.first_post()
    current = Wording.objects.alias(
        file=Subquery(first.values("source")), posted_at=Subquery(first.values("created_at"))
    ).filter(Q(file=None) | Q(posted_at__gte=now - NEWS_FOR), delivery=None)
    arrived = current.filter(pk__gt=webhook.last_wording, project=webhook.pk)
    arrived = arrived.exclude(prediction=None, label=None)

    since = webhook.looked_at - OVERLAP
    by_person = Annotation.objects.filter(
        wording=OuterRef("pk"), annotator__isnull=False, current=True, created_at__gte=since
    )
    changed = Label.objects.filter(Exists(by_person), project=webhook.pk, updated_at__gte=since)
    labelled = current.filter(pk__in=changed.values("pk"))
    return {*arrived.values_list("pk", flat=True), *labelled.values_list("pk", flat=True)}


def _queue(webhook: Webhook, best_first: list[int], now: datetime) -> None:
    """Beyond the most for a minute, alerts are counted, and one message gives their number."""
    lately = webhook.deliveries.filter(created_at__gt=now - timedelta(minutes=1))
    sent = lately.filter(type=Delivery.Type.ALERT).exclude(state=Delivery.State.COUNTED).count()
    room = max(MOST_A_MINUTE - sent, 0)
    # A text that a source brings again after a restore gets the id that its receiver has seen.
    digests = dict(
        Wording.objects.filter(pk__in=bulk.among(best_first)).values_list("pk", "digest")
    )
    Delivery.objects.bulk_create(
        Delivery(
            webhook=webhook,
            key=uuid5(NAMESPACE_OID, f"{webhook.secret} {digests.get(pk)}"),
            type=Delivery.Type.ALERT,
            wording_id=pk,
            state=Delivery.State.WAITING if place < room else Delivery.State.COUNTED,
        )
        for place, pk in enumerate(best_first)
    )
    if left_out := len(best_first[room:]):
        # It waits a minute, to take in the rest of the surge.
        overflow, _ = webhook.deliveries.get_or_create(
            type=Delivery.Type.OVERFLOW,
            state=Delivery.State.WAITING,
            attempts=0,
            defaults={"count": 0, "due_at": now + timedelta(minutes=1)},
        )
        overflow.count += left_out
        overflow.save(update_fields=["count"])
