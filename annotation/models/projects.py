import re
from zoneinfo import ZoneInfo, available_timezones

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from annotation.schemes import TREC_IS

# The track runs its words together. Other names are left alone: YouTube is not "You tube".
_SPACED = {each.name: re.sub(r"\B(?=[A-Z])", " ", each.name).lower() for each in TREC_IS}
_SPACED |= {"GoodsServices": "goods and services", "NewSubEvent": "new sub-event"}


def _between(low: float, high: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def validate_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError("Use a name from the tz database, such as Asia/Manila.")


class Project(models.Model):
    """One event, with its own classes, posts, team and models."""

    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=100, unique=True, allow_unicode=True)
    guidelines = models.TextField(blank=True, help_text="What annotators should know.")
    time_zone = models.CharField(
        max_length=60,
        default="UTC",
        validators=[validate_time_zone],
        help_text="Times are shown in this zone, and read in it when they name none.",
    )
    multi_label = models.BooleanField(default=False, help_text="A post may have several classes.")
    priorities = models.BooleanField(default=False, help_text="Ask how urgent each post is.")
    # Only `annotation.hints` writes these two, as a renamed answer takes its posts along.
    hint_question = models.CharField(
        max_length=200, blank=True, editable=False, help_text="An extra question. Blank: none."
    )
    hint_answers = models.JSONField(default=list, blank=True, editable=False)
    alert_level = models.FloatField(
        default=0.7,
        validators=_between(0.05, 1),
        help_text="From this urgency on, a post is critical: triage marks it and announces it.",
    )
    learned_order = models.BooleanField(
        default=False, help_text="Reorder the triage feed by LambdaMART, which also sees metadata."
    )
    suggestions = models.BooleanField(default=True, help_text="Show the model's answer.")
    held_out_share = models.FloatField(
        default=0.15,
        validators=_between(0, 0.5),
        help_text="The share of new texts that is never trained on, and measures the model.",
    )
    overlap_share = models.FloatField(
        default=0,
        validators=_between(0, 1),
        help_text="The share of posts that go to several people, to measure agreement.",
    )
    overlap_opinions = models.PositiveSmallIntegerField(
        default=2, validators=_between(2, 9), help_text="How many people label each of those."
    )
    rationale_share = models.FloatField(
        default=0.5,
        validators=_between(0, 1),
        help_text="The rationale budget, as a share of the labels.",
    )
    rationale_count = models.PositiveIntegerField(
        null=True, blank=True, help_text="The rationale budget as a count, in place of the share."
    )
    strategy = models.CharField(
        max_length=30, blank=True, help_text="How the next posts are chosen. Blank: the default."
    )
    encoder = models.CharField(
        max_length=300,
        blank=True,
        help_text="What models start from. Blank: by the posts' languages.",
    )
    retrain_every = models.PositiveIntegerField(
        default=50,
        help_text="Retrain after this many new labels, or a fifth more if that is more. 0: never.",
    )
    retention_days = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=_between(1, 36_500),
        help_text="Posts are deleted for good this many days after they arrived. Null: never.",
    )
    deleting = models.BooleanField(default=False, editable=False, help_text="Out of all reach.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def active_classes(self) -> list["PostClass"]:
        return list(self.classes.filter(retired=False))


class Tally(models.Model):
    """A project's running counts, so that no request has to count a million rows."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="tally")
    posts = models.IntegerField(default=0)
    wordings = models.IntegerField(default=0)
    labels = models.IntegerField(default=0)
    rationales = models.IntegerField(default=0)
    revision = models.IntegerField(default=0, help_text="Grows by one with each changed label.")
    languages = models.JSONField(default=dict, help_text="Wordings, by language code.")
    multilingual = models.BooleanField(default=False, help_text="Enough of them are not English.")
    encoder_missed_at = models.DateTimeField(
        null=True, help_text="When the multilingual encoder last failed to download, until it does."
    )

    def __str__(self) -> str:
        return f"{self.labels} of {self.wordings} labelled"


class PostClass(models.Model):
    """A class that posts can have. One that has been used is retired or merged, never deleted."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="classes")
    name = models.CharField(max_length=100, help_text="The class as files spell it.")
    description = models.TextField(blank=True)
    keywords = models.CharField(max_length=1000, blank=True, help_text="Separated by commas.")
    examples = models.TextField(blank=True, help_text="Typical posts, one to a line.")
    position = models.PositiveSmallIntegerField(default=0)
    needs_rationale = models.BooleanField(default=True)
    actionable = models.BooleanField(default=False, help_text="Its posts call for a response.")
    in_briefings = models.BooleanField(default=True)
    retired = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, blank=True)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="class_name_once")]

    def __str__(self) -> str:
        return self.name

    @property
    def title(self) -> str:
        """The name as people read it."""
        spaced = _SPACED.get(self.name) or self.name.replace("_", " ")
        return spaced[:1].upper() + spaced[1:]


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = "viewer"
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    MANAGER = "manager"


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    counted = models.BooleanField(default=True, help_text="Their annotations count in labels.")
    # The row outlives a departure, because it says whether the person's annotations count.
    removed = models.BooleanField(default=False)
    saves = models.IntegerField(default=0, help_text="How many posts they have labelled.")
    languages = models.JSONField(default=list, help_text="The codes that they read. None: all.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="member_once")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"

    def may(self, role: str) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)
