import base64
import secrets
import uuid

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models import Annotation, Project, Wording


class Handling(models.Model):
    """What became of a text in the triage feed. One that nobody has touched has no row."""

    class State(models.TextChoices):
        TAKEN = "taken"
        RESOLVED = "resolved"
        DISMISSED = "dismissed"

    class Reason(models.TextChoices):
        NOT_URGENT = "not_urgent", "Not urgent"
        IRRELEVANT = "irrelevant", "Irrelevant"
        DUPLICATE = "duplicate", "Duplicate"
        HANDLED = "handled", "Already handled"

    wording = models.OneToOneField(
        Wording, models.CASCADE, primary_key=True, related_name="handling"
    )
    project = models.ForeignKey(Project, models.CASCADE, related_name="handlings", db_index=False)
    state = models.CharField(max_length=10, choices=State)
    reason = models.CharField(max_length=10, choices=Reason, blank=True)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    was_taken = models.BooleanField(default=False, help_text="Undo puts it back in their hands.")
    lesson = models.ForeignKey(
        Annotation, models.SET_NULL, null=True, related_name="+", help_text="What it taught."
    )

    class Meta:
        indexes = [
            models.Index(fields=["project", "state", "at"]),
            models.Index(fields=["project", "at"]),
        ]

    def __str__(self) -> str:
        return f"{self.state} by {self.by.username}"

    @property
    def closed(self) -> bool:
        return self.state != self.State.TAKEN


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class Webhook(models.Model):
    """Where a project's alerts are announced."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    url = models.CharField(max_length=2000)
    secret = models.CharField(max_length=100, default=new_secret)
    enabled = models.BooleanField(default=True)
    last_wording = models.BigIntegerField(default=0, help_text="Up to here, all were looked at.")
    looked_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"webhook of project {self.pk}"


class Delivery(models.Model):
    """One message to a webhook. It keeps no text: its body is made when it is sent."""

    class Type(models.TextChoices):
        ALERT = "triage.alert", "Alert"
        OVERFLOW = "triage.overflow", "Too many alerts"
        TEST = "triage.test", "Test"

    class State(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        FAILED = "failed"
        COUNTED = "counted"  # an alert that went out only as a number, in an overflow

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    key = models.UUIDField(default=uuid.uuid4, help_text="The same at every attempt.")
    type = models.CharField(max_length=20, choices=Type)
    # At most one for a text, which is what makes an alert go out once.
    wording = models.OneToOneField(Wording, models.CASCADE, null=True, related_name="delivery")
    count = models.PositiveIntegerField(default=1, help_text="How many alerts it stands for.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    outcome = models.CharField(max_length=300, blank=True, help_text="Of the latest attempt.")
    due_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["webhook", "created_at"]),
            models.Index(fields=["due_at"], condition=Q(state="waiting"), name="deliveries_due"),
        ]

    def __str__(self) -> str:
        return f"msg_{self.key.hex}"
