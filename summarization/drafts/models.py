from typing import Any

from django.db import models
from django.utils import timezone

from annotation.models import Post


def with_its_draft(collector: Any, field: Any, sources: Any, using: str) -> None:
    """An `on_delete` that takes the whole draft: any sentence may have the post's words."""
    collector.collect(Draft.objects.using(using).filter(pk__in=sources.values("draft")))


class Draft(models.Model):
    """An edition's posts as prose. An edition has one, which the next request replaces."""

    edition = models.OneToOneField("summarization.Edition", models.CASCADE, related_name="draft")
    clustered = models.BooleanField()
    writer = models.CharField(max_length=200)
    paragraphs = models.JSONField(help_text="Each is a section's id, and sentences with post ids.")
    dropped = models.JSONField(help_text="How many sentences, for each reason.")
    notes = models.JSONField(default=list)
    written_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"draft of edition {self.edition_id}"


class DraftSource(models.Model):
    """A post that the writer read, whether or not a sentence cites it."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="sources")
    post = models.ForeignKey(Post, with_its_draft, related_name="+")

    def __str__(self) -> str:
        return f"post {self.post_id} in draft {self.draft_id}"
