from django.contrib.auth.models import User
from django.db import models
from django.db.models.functions import Lower, Now
from django.utils import timezone

from annotation.models.projects import Project
from annotation.words import Tokens
from jobs.models import Job


class Split(models.TextChoices):
    """In order of precedence, when reposts of one text arrive with different splits."""

    TRAIN = "train"
    VALID = "valid"
    TEST = "test"


class Import(models.Model):
    """One file's arrival. Its posts and annotations point here."""

    class State(models.TextChoices):
        UPLOADED = "uploaded"  # and not yet asked for
        CHECKING = "checking"  # nothing of it is stored
        STORING = "storing"
        DONE = "done"
        UNDOING = "undoing"
        UNDONE = "undone"

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="uploads", blank=True, help_text="Kept until it is read.")
    digest = models.CharField(max_length=64, blank=True, help_text="Of the file's bytes.")
    state = models.CharField(max_length=10, choices=State, default=State.UPLOADED)
    options = models.JSONField(default=dict)
    report = models.JSONField(default=dict)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def busy(self) -> bool:
        return bool(self.job and self.job.active)

    @property
    def untouched(self) -> bool:
        """Nothing of it has been stored."""
        return self.state in (self.State.UPLOADED, self.State.CHECKING)


class Wording(models.Model):
    """A distinct text. Its reposts share one label, vector, prediction and place in the queue."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="wordings", db_index=False)
    digest = models.BigIntegerField(help_text="Of the tokens. Also serves as a random order.")
    joined_tokens = models.TextField()
    split = models.CharField(max_length=5, choices=Split)
    split_given = models.BooleanField(default=False, help_text="By a file, not drawn by Tocsin.")
    language = models.CharField(max_length=3, blank=True, help_text="Its code. Blank: unknown.")
    language_given = models.BooleanField(default=False, help_text="By a post, and not detected.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="wording_once")]
        indexes = [
            models.Index(fields=["project", "id"]),
            models.Index(fields=["project", "split", "digest"]),
            models.Index(fields=["project", "language", "digest"]),
        ]

    def __str__(self) -> str:
        return self.joined_tokens

    @property
    def tokens(self) -> Tokens:
        return tuple(self.joined_tokens.split())

    @property
    def held_out(self) -> bool:
        return self.split != Split.TRAIN


class Post(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="posts", db_index=False)
    external_id = models.CharField(max_length=255, help_text="The `id` in files and in the API.")
    text = models.TextField(help_text="Exactly as it came.")
    wording = models.ForeignKey(Wording, models.CASCADE, related_name="posts", db_index=False)
    created_at = models.DateTimeField(null=True, help_text="When it was posted, if known.")
    arrived_at = models.DateTimeField(db_default=Now(), help_text="Retention counts from here.")
    author = models.TextField(blank=True)
    repost_of_author = models.TextField(blank=True)
    language = models.TextField(blank=True, help_text="As its file said. See its wording's.")
    split = models.CharField(max_length=5, choices=Split, blank=True, help_text="As its file said.")
    metadata = models.JSONField(default=dict)
    source = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="posts")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "external_id"], name="post_id_once")
        ]
        indexes = [
            models.Index(fields=["project", "id"]),
            # These two hold all that filters and feeds ask of a post, so its row is seldom read.
            # With `id` second, SQLite would try every pair from a list of wordings and one of ids.
            models.Index(fields=["project", "created_at", "wording", "id"], name="posts_in_time"),
            models.Index(fields=["wording", "created_at", "project", "id"], name="posts_of_text"),
            models.Index("project", Lower("author"), name="post_by_author"),
        ]

    def __str__(self) -> str:
        return self.external_id

    @property
    def spoken(self) -> str:
        """Its language as its file said, or else as detected."""
        return self.language or self.wording.language


class Sign(models.Model):
    """A mention, a link or an emoji in a post. Derived: see `annotation.signs`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="signs", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    key = models.CharField(max_length=100, help_text="Blank marks the last post indexed.")

    class Meta:
        indexes = [
            models.Index(
                fields=["project", "key", "post"],
                opclasses=["", "varchar_pattern_ops", ""],  # for a link's start, on PostgreSQL
                name="posts_by_sign",
            )
        ]

    def __str__(self) -> str:
        return self.key


class Tombstone(models.Model):
    """Keeps a deleted post from being stored again. It holds neither its id nor its text."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tombstones", db_index=False)
    digest = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="buried_once")]

    def __str__(self) -> str:
        return f"tombstone {self.pk}"
