from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.fields import IntegersField
from annotation.models.posts import Import, Post, Wording
from annotation.models.projects import Project
from annotation.words import Span, spans_of


class Annotation(models.Model):
    """One person's opinion of one post. An edit adds a row, so the history is kept."""

    class Origin(models.TextChoices):
        TYPED = "typed"
        ACCEPTED = "accepted"  # the model's suggestion, saved unchanged
        IMPORTED = "imported"
        TRIAGE = "triage"  # said in passing, on resolving or dismissing the post

    class Priority(models.TextChoices):
        IRRELEVANT = "irrelevant"
        LOW = "low"
        MEDIUM = "medium"
        HIGH = "high"
        CRITICAL = "critical"

    project = models.ForeignKey(Project, models.CASCADE, related_name="annotations")
    post = models.ForeignKey(Post, models.CASCADE, related_name="annotations")
    wording = models.ForeignKey(Wording, models.CASCADE, related_name="annotations")
    annotator = models.ForeignKey(User, models.PROTECT, null=True, related_name="annotations")
    credit = models.CharField(max_length=150, blank=True, help_text="Who a file says made it.")
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="annotations")
    classes = IntegersField(help_text="Sorted class ids. None of them: the post was skipped.")
    spans = models.JSONField(null=True, help_text="The rationale. Null: it was not asked for.")
    priority = models.CharField(max_length=10, choices=Priority, blank=True)
    hint = models.CharField(max_length=60, blank=True, default="", db_default="")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.TYPED)
    ruling = models.BooleanField(default=False, help_text="A reviewer's last word on the post.")
    current = models.BooleanField(default=True, help_text="False once edited or withdrawn.")
    key = models.UUIDField(null=True, help_text="Chosen by the client, to make a replay harmless.")
    seconds = models.FloatField(null=True, help_text="How long the post was on the screen.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["wording", "annotator"],
                condition=Q(current=True, annotator__isnull=False),
                name="one_opinion_per_person",
            ),
            models.UniqueConstraint(
                fields=["post", "credit"],
                condition=Q(current=True, annotator__isnull=True),
                name="one_imported_opinion_per_name",
            ),
            models.UniqueConstraint(
                fields=["key"], condition=Q(key__isnull=False), name="annotation_key_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.by} on {self.post}"

    @property
    def by(self) -> str:
        return self.annotator.username if self.annotator else self.credit

    @property
    def considered(self) -> bool:
        """Neither a skip, nor said in passing."""
        return bool(self.classes) and self.origin != self.Origin.TRIAGE


class Label(models.Model):
    """What the opinions on a wording come to. Only `annotation.settling` writes it."""

    wording = models.OneToOneField(Wording, models.CASCADE, primary_key=True, related_name="label")
    project = models.ForeignKey(Project, models.CASCADE, related_name="labels", db_index=False)
    classes = IntegersField(help_text="Sorted class ids.")
    rationale = IntegersField(null=True, help_text="Token indices. Null: nobody was asked.")
    priority = models.CharField(max_length=10, choices=Annotation.Priority, blank=True)
    hint = models.CharField(max_length=60, blank=True, default="", db_default="")
    disputed = models.BooleanField(default=False, help_text="Opinions differ, with no ruling.")
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["project", "classes"]),
            models.Index(fields=["project", "updated_at", "wording"]),
            models.Index(fields=["project", "hint"], condition=Q(hint__gt=""), name="hinted"),
        ]

    def __str__(self) -> str:
        return f"label of wording {self.pk}"

    def spans_in(self, text: str) -> list[Span] | None:
        """Its rationale as offsets in one of the wording's posts."""
        return None if self.rationale is None else spans_of(text, self.rationale)


class Flag(models.Model):
    """A post that someone wants a reviewer to look at."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="flags")
    post = models.ForeignKey(Post, models.CASCADE, related_name="flags")
    raised_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    comment = models.TextField(blank=True)
    resolved = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["post", "raised_by"], condition=Q(resolved=False), name="one_open_flag"
            )
        ]

    def __str__(self) -> str:
        return f"flag on {self.post}"


class QueueItem(models.Model):
    """One opinion that is wanted on a post, with the suggestion and the lease that go with it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="queue", db_index=False)
    wording = models.ForeignKey(Wording, models.CASCADE, related_name="queue_items")
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    slot = models.PositiveSmallIntegerField(default=0, help_text="Which of its opinions this is.")
    rank = models.IntegerField()
    pinned = models.BooleanField(default=False, help_text="Wanted whatever the model thinks.")
    reason = models.CharField(max_length=200)
    wants_rationale = models.BooleanField()
    suggested_classes = IntegersField(default=tuple)
    suggested_rationale = IntegersField(null=True)
    suggested_priority = models.CharField(max_length=10, choices=Annotation.Priority, blank=True)
    confidence = models.FloatField(null=True)
    suggested_by = models.CharField(max_length=100, blank=True, help_text="The model, in words.")
    holder = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    held_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["wording", "slot"], name="slot_once"),
            models.UniqueConstraint(fields=["wording", "holder"], name="one_slot_per_person"),
        ]
        indexes = [models.Index(fields=["project", "rank"])]

    def __str__(self) -> str:
        return f"{self.post} at {self.rank}"
