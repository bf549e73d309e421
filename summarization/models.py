from datetime import datetime

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.fields import IntegersField
from annotation.models import Post, PostClass, Project, Wording
from summarization.drafts import models as drafts  # noqa: F401 (so that Django finds them)
from summarization.recipes import Recipe


class Briefing(models.Model):
    """A recipe with its editions. One with no name is unsaved, and shared by all who ask for it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="briefings")
    name = models.CharField(max_length=100, blank=True)
    recipe_fields = models.JSONField()
    recipe_key = models.CharField(max_length=32)
    every_minutes = models.PositiveIntegerField(default=0, help_text="How often to refresh it.")
    after_training = models.BooleanField(default=False, help_text="Refresh it with each new model.")
    due_at = models.DateTimeField(null=True, db_index=True)
    opened_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "recipe_key"], condition=Q(name=""), name="unsaved_once"
            ),
            models.UniqueConstraint(
                fields=["project", "name"], condition=~Q(name=""), name="briefing_name_once"
            ),
        ]

    def __str__(self) -> str:
        return self.name or "Briefing"

    @property
    def recipe(self) -> Recipe:
        return Recipe(**self.recipe_fields)


class Edition(models.Model):
    """A briefing as it was written at one moment."""

    briefing = models.ForeignKey(Briefing, models.CASCADE, related_name="editions")
    recipe_fields = models.JSONField()
    since = models.DateTimeField(null=True)
    until = models.DateTimeField(null=True)
    classes = IntegersField(help_text="Those that it covers.")
    posts = models.IntegerField(default=0, help_text="How many it was chosen from.")
    model = models.CharField(max_length=100, blank=True, help_text="The live one, in words.")
    notes = models.JSONField(default=list, help_text="What the reader should know, in sentences.")
    basis = models.CharField(max_length=32, help_text="Changes with anything that it rests on.")
    last_wording = models.BigIntegerField(help_text="Later ones had not arrived, or been read.")
    previous_at = models.DateTimeField(null=True, help_text="What `new` is measured from.")
    written_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.briefing} of {self.written_at}"

    @property
    def recipe(self) -> Recipe:
        return Recipe(**self.recipe_fields)


class Section(models.Model):
    """One class, one step of a timeline, or the whole of an overall briefing."""

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="sections")
    post_class = models.ForeignKey(PostClass, models.CASCADE, null=True, related_name="+")
    start = models.DateTimeField(null=True)
    end = models.DateTimeField(null=True)
    posts = models.IntegerField()
    gap = models.FloatField(default=0, help_text="How much better a choice might be. 0: none is.")
    notes = models.JSONField(default=list)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"section {self.pk}"


class Line(models.Model):
    section = models.ForeignKey(Section, models.CASCADE, related_name="lines")
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    classes = IntegersField()
    rationale = IntegersField(null=True, help_text="Token indices.")
    rationale_by_model = models.BooleanField()
    sub_event_tokens = IntegersField(help_text="The indices of its nouns and verbs that pair.")
    reposts = models.IntegerField()
    new = models.BooleanField()
    history = models.JSONField(help_text="The earlier values of its totals, the oldest first.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"line for {self.post}"


class SubEvent(models.Model):
    section = models.ForeignKey(Section, models.CASCADE, related_name="sub_events")
    name = models.TextField()
    weight = models.FloatField()
    posts = models.IntegerField(help_text="Distinct ones.")
    trend = IntegersField(help_text="New posts in equal steps from the section's start to its end.")
    post_ids = IntegersField(help_text="The most reposted of them.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def peak(self) -> int:
        return max([*self.trend, 1])

    @property
    def peak_at(self) -> datetime | None:
        start, end = self.section.start, self.section.end
        if not (start and end and any(self.trend)):
            return None
        return start + (end - start) * (self.trend.index(self.peak) + 0.5) / len(self.trend)


class Mark(models.Model):
    """What a reader said of a text. It holds for its reposts, in every briefing."""

    class Placement(models.TextChoices):
        PINNED = "pinned"
        REMOVED = "removed"

    class Truth(models.TextChoices):
        VERIFIED = "verified"
        RUMOUR = "rumour"
        FALSE = "false"

    BARRING = Q(placement=Placement.REMOVED) | Q(truth=Truth.FALSE)

    wording = models.OneToOneField(Wording, models.CASCADE, primary_key=True, related_name="mark")
    project = models.ForeignKey(Project, models.CASCADE, related_name="marks")
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    placement = models.CharField(max_length=10, choices=Placement, blank=True)
    truth = models.CharField(max_length=10, choices=Truth, blank=True)
    judged_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"mark on {self.post}"

    @property
    def bars(self) -> bool:
        return self.placement == self.Placement.REMOVED or self.truth == self.Truth.FALSE


class Parse(models.Model):
    """A wording's noun-verb pairs, so that the parser reads it once."""

    wording = models.OneToOneField(Wording, models.CASCADE, primary_key=True, related_name="parse")
    pairs = models.JSONField()

    def __str__(self) -> str:
        return f"parse of wording {self.pk}"
