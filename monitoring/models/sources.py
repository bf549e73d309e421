from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone

from annotation.models import Project

LATE = timedelta(minutes=1)


class Source(models.Model):
    """Where a project's live posts come from, how far it has been read, and what it brought."""

    class Kind(models.TextChoices):
        MASTODON = "mastodon", "Mastodon"
        BLUESKY = "bluesky", "Bluesky"
        FEED = "feed", "RSS or Atom"
        FOLDER = "folder", "Folder"
        REPLAY = "replay", "Replay"
        API = "api", "API"

    class State(models.TextChoices):
        STARTING = "starting"
        LIVE = "live"
        BEHIND = "behind", "Catching up"
        FAILING = "failing"
        LATE = "late", "Waiting for a worker"
        PAUSED = "paused"
        FINISHED = "finished"

    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.TextField()
    key = models.CharField(max_length=32, help_text="Equal for sources that read the same thing.")
    address = models.TextField(blank=True, help_text="A URL, a folder, or a replayed file's name.")
    terms = models.JSONField(default=list, help_text="Hashtags, or the words to look for.")
    token = models.TextField(blank=True, help_text="For a server that asks for one. Never shown.")
    speed = models.FloatField(default=1, help_text="Of a replay. 60 plays an hour in a minute.")
    options = models.JSONField(default=dict, help_text="How its files are read.")
    sifted = models.BooleanField(default=False, help_text="Its posts pass through tracking.")

    cursor = models.JSONField(default=dict, help_text="How far it has been read.")
    step = models.BigIntegerField(default=0, help_text="Grows with every move of the cursor.")
    paused = models.BooleanField(default=False)
    finished = models.BooleanField(default=False)
    due_at = models.DateTimeField(null=True, help_text="When it is read next.")
    read_at = models.DateTimeField(null=True, help_text="When it last answered.")
    posted_at = models.DateTimeField(null=True, help_text="When it last brought a post.")
    refused_at = models.DateTimeField(null=True, help_text="When it last left something out.")
    behind = models.CharField(max_length=100, blank=True, help_text="What it has yet to read.")
    progress = models.FloatField(null=True, help_text="Of a replay, from 0 to 1.")
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    error = models.TextField(blank=True, help_text="Why its last turn failed.")
    notices = models.JSONField(default=list, help_text="What it last had to say: `at`, `message`.")

    added = models.BigIntegerField(default=0)
    set_aside = models.BigIntegerField(default=0, help_text="By tracking, as not about the event.")
    refused = models.BigIntegerField(default=0, help_text="Posts that could not be read.")
    edited = models.BigIntegerField(default=0)
    deleted = models.BigIntegerField(default=0)
    annotations_lost = models.BigIntegerField(default=0, help_text="With deleted or edited posts.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="source_once")]

    def __str__(self) -> str:
        return self.name

    @property
    def state(self) -> str:
        if self.finished or self.paused:
            return self.State.FINISHED if self.finished else self.State.PAUSED
        if self.due_at and self.due_at < timezone.now() - LATE:
            return self.State.LATE
        if self.error or self.behind:
            return self.State.FAILING if self.error else self.State.BEHIND
        return self.State.LIVE if self.read_at else self.State.STARTING

    @property
    def seconds_to_wait(self) -> float:
        return max((self.due_at - timezone.now()).total_seconds(), 0) if self.due_at else 0

    @property
    def said(self) -> list[tuple[datetime, str]]:
        return [(datetime.fromisoformat(each["at"]), each["message"]) for each in self.notices]

    @property
    def files(self) -> str:
        """The storage's folder in which a replay's file is kept."""
        return f"replays/{self.pk}"


class Seen(models.Model):
    """A status, an entry or a file that a source has read, so that it knows when that changes."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="seen", db_index=False)
    key = models.CharField(max_length=32)
    state = models.JSONField(help_text="What the source's kind remembers of it. Never its text.")
    check_at = models.DateTimeField(null=True, help_text="When to ask whether it is still there.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="seen_once")]
        indexes = [models.Index(fields=["source", "check_at"])]

    def __str__(self) -> str:
        return self.key
