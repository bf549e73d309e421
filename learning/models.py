from pathlib import Path

import numpy as np
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.fields import IntegersField
from annotation.models import Project, Wording
from jobs import storage
from learning.interface import Floats

MODELS = "models"  # their area of the storage


class ModelVersion(models.Model):
    """One trained model, with all that is needed to say how it came about."""

    class Origin(models.TextChoices):
        REQUESTED = "requested"
        AUTOMATIC = "automatic"
        IMPORTED = "imported"  # later trainings start from it

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=20, help_text="The learner: fac-bert, quick and so on.")
    origin = models.CharField(max_length=10, choices=Origin)
    live = models.BooleanField(default=False)
    stopgap = models.BooleanField(default=False, help_text="Live only until FAC-BERT is trained.")
    note = models.TextField(blank=True, help_text="Why it did or did not go live.")
    folder = models.CharField(max_length=40, blank=True, help_text="Blank once its files are gone.")
    class_ids = IntegersField(help_text="The class behind each output, or 0 for none of ours.")
    settings = models.JSONField(default=dict, help_text="The encoder, the seed and the rest.")
    data = models.JSONField(default=dict, help_text="What it learned from: counts and a hash.")
    revision = models.IntegerField(help_text="The project's label revision when it was trained.")
    scores = models.JSONField(default=dict, help_text="By split, where that had labels.")
    seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="version_number_once"),
            models.UniqueConstraint(fields=["project"], condition=Q(live=True), name="one_live"),
        ]

    def __str__(self) -> str:
        from learning.learners import LEARNERS  # which imports this module

        return f"{LEARNERS[self.kind].title} v{self.number}"

    @property
    def files(self) -> str:
        """Its folder's name in the storage."""
        return f"{MODELS}/{self.folder}"

    @property
    def path(self) -> Path:
        """Its folder on this machine, which may first have to be fetched."""
        return storage.local_folder(self.files)


class Prediction(models.Model):
    """The latest reading of a wording. It names its version until a newer one replaces it."""

    wording = models.OneToOneField(
        Wording, models.CASCADE, primary_key=True, related_name="prediction"
    )
    project = models.ForeignKey(Project, models.CASCADE, related_name="predictions", db_index=False)
    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    basis = models.BigIntegerField(help_text="Changes with the version, and when classes merge.")
    classes = IntegersField(help_text="Class ids, the likeliest first.")
    confidence = models.FloatField()
    scores = models.JSONField(help_text="The probability of each class, by id.")
    priority = models.FloatField(null=True, help_text="From 0 to 1, if the model knows of any.")
    rationale = IntegersField(null=True, help_text="Token indices.")
    packed_attention = models.BinaryField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["project", "classes", "confidence", "wording"]),
            models.Index(fields=["project", "confidence", "wording"]),
            models.Index(
                fields=["project", "priority"], condition=Q(priority__isnull=False), name="urgency"
            ),
        ]

    def __str__(self) -> str:
        return f"prediction for wording {self.pk}"

    @property
    def attention(self) -> Floats | None:
        """A weight per token."""
        return None if self.packed_attention is None else unpack(self.packed_attention)


class Vector(models.Model):
    """A wording as the frozen encoder sees it."""

    wording = models.OneToOneField(Wording, models.CASCADE, primary_key=True, related_name="vector")
    encoder = models.CharField(max_length=300)
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"vector of wording {self.pk}"


class Sweep(models.Model):
    """How far scoring has come in a project, and what each worker holds: see `learning.sweeps`."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    step = models.BigIntegerField(default=0, help_text="Grows with every change of this row.")
    basis = models.BigIntegerField(null=True, help_text="Of the predictions that it is making.")
    encoder = models.CharField(max_length=300, blank=True, help_text="Of its vectors.")
    last_id = models.BigIntegerField(default=0, help_text="The newest wording that it knows of.")
    sampled = models.IntegerField(default=0, help_text="The wordings when its sample last began.")
    legs = models.JSONField(default=list, help_text="What is still to be looked through, in order.")
    held = models.JSONField(default=dict, help_text="The last batch of each lane.")
    unannounced = models.BooleanField(default=False, help_text="Predictions have been made.")

    def __str__(self) -> str:
        return f"sweep of project {self.pk}"


class Findings(models.Model):
    """What the last `assess` job found. Read it through `learning.assessment`."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    revision = models.IntegerField(help_text="The project's label revision when it last began.")
    curve = models.JSONField(default=dict, help_text="Empty while there are too few labels.")
    verdict = models.JSONField(default=dict, help_text="Whether more labels still pay.")
    mistakes = models.JSONField(default=list)
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"findings on project {self.pk}"


def pack(values: Floats) -> bytes:
    return values.astype("<f2").tobytes()


def unpack(packed: bytes | memoryview) -> Floats:
    return np.frombuffer(packed, dtype="<f2").astype(np.float32)
