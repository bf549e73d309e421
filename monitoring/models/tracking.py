from uuid import uuid4

from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from annotation.models import Project


class Tracking(models.Model):
    """A project that has one keeps, of its sifted sources, only the posts about its event."""

    project = models.OneToOneField(
        Project, models.CASCADE, primary_key=True, related_name="tracking"
    )
    started_at = models.DateTimeField(default=timezone.now)
    encoder = models.CharField(max_length=300, blank=True, help_text="Blank: the graphs alone.")
    encoding = models.BooleanField(default=False, help_text="The encoder is ready and in use.")
    seeds = models.PositiveIntegerField(help_text="Distinct texts.")
    kept = models.BigIntegerField(default=0)
    rejected = models.BigIntegerField(default=0)
    rescued = models.BigIntegerField(default=0)
    terms = models.JSONField(default=list, help_text="The leading ones, as pages show them.")
    step = models.BinaryField(help_text="JSON: the posts judged since the memory last changed.")
    revision = models.UUIDField(default=uuid4, help_text="New with each change.")
    memory_revision = models.UUIDField(default=uuid4)

    def __str__(self) -> str:
        return f"Tracking from {self.seeds} seeds"


class TrackingMemory(models.Model):
    """A row of its own, because it is large and most batches leave it as it is."""

    tracking = models.OneToOneField(Tracking, models.CASCADE, primary_key=True, related_name="+")
    data = models.BinaryField(help_text="JSON.")

    def __str__(self) -> str:
        return f"Memory of tracking {self.pk}"


class RejectedPost(models.Model):
    project = models.ForeignKey(
        Project, models.CASCADE, related_name="rejected_posts", db_index=False
    )
    external_id = models.CharField(max_length=255)
    digest = models.BigIntegerField(help_text="Of the tokens, as a wording's.")
    score = models.FloatField(help_text="The log-odds that it was about the event.")
    folded_text = models.TextField(help_text="In lower case, to be searched.")
    fields = models.JSONField(help_text="The whole record.")
    arrived_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "external_id", "digest"], name="rejected_post_once"
            )
        ]
        indexes = [
            models.Index(fields=["project", "id"]),
            models.Index(fields=["project", "score"]),
        ]

    def __str__(self) -> str:
        return self.external_id
