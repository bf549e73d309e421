from django.db import models

from annotation.models import Project
from learning.models import ModelVersion


class Ranker(models.Model):
    """LambdaMART's trees, which reorder the triage feed. They suit one model's readings."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    revision = models.IntegerField(help_text="The project's label revision when it was fitted.")
    trees = models.TextField(blank=True, help_text="Blank while there are too few labels.")

    def __str__(self) -> str:
        return f"ranker of project {self.pk}"
