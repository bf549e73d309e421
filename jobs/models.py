from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone

HEARTBEAT = timedelta(seconds=3)


def last_sign_of_life() -> datetime:
    """A job or a worker whose heartbeat is older than this is taken for dead."""
    return timezone.now() - 10 * HEARTBEAT


class Job(models.Model):
    """One piece of background work. Brokers lose and repeat messages, so this row is the truth."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=30)
    project_id = models.BigIntegerField()
    key = models.CharField(max_length=60, blank=True, help_text="Tells apart jobs of one kind.")
    params = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    stage = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    cancelling = models.BooleanField(default=False)
    process = models.CharField(max_length=300, blank=True, help_text="Where it runs: host and pid.")
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["project_id", "kind"]), models.Index(fields=["state"])]
        constraints = [
            # Requests coalesce: of the same work, one job runs and at most one waits behind it.
            models.UniqueConstraint(
                fields=["kind", "project_id", "key", "state"],
                condition=Q(state__in=["queued", "running"]),
                name="jobs_never_pile_up",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def seconds_left(self) -> int | None:
        if self.state != self.State.RUNNING or not self.started_at or self.progress < 0.05:
            return None
        spent = (timezone.now() - self.started_at).total_seconds()
        return round(spent * (1 - self.progress) / self.progress)


class Worker(models.Model):
    """A worker's heartbeat on a queue, so that Tocsin knows how many there are, if any."""

    queue = models.CharField(max_length=30)
    process = models.CharField(max_length=300, blank=True, help_text="Its host and pid.")
    heartbeat_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "process"], name="worker_once")]

    def __str__(self) -> str:
        return f"{self.queue} worker {self.process}"
