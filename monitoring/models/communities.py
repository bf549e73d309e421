from django.db import models
from django.utils import timezone

from annotation.fields import IntegersField
from annotation.models import Post, Project

LONGEST_NAME = 60


class Network(models.Model):
    """A project's repost network, as it was last analysed."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    asked = models.JSONField()
    basis = models.CharField(max_length=60, help_text="Changes when posts come or go.")
    posts = models.IntegerField(help_text="Those with an author.")
    accounts = models.IntegerField()
    reposts = models.IntegerField()
    pruned = models.BooleanField()
    kept_accounts = models.IntegerField(help_text="Those in some community.")
    kept_reposts = models.IntegerField()
    found = models.IntegerField(help_text="How many communities, the smallest included.")
    modularity = models.FloatField()
    stability = models.FloatField(null=True, help_text="The adjusted Rand index between runs.")
    analysed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"network of {self.accounts} accounts"


class Community(models.Model):
    """Holds only counts. Whatever has a person's name or words is one of its traits."""

    network = models.ForeignKey(Network, models.CASCADE, related_name="communities")
    number = models.IntegerField(help_text="From 1, for the largest.")
    accounts = models.IntegerField()
    posts = models.IntegerField(help_text="By its accounts.")
    reposts = models.IntegerField(help_text="By its accounts, in the network.")
    flows = IntegersField()
    languages = models.JSONField(help_text="Pairs of a code and a number of posts.")
    countries = models.JSONField(help_text="Pairs of an ISO code and a number of accounts.")
    bot_score = models.FloatField(null=True, help_text="The median of those that posts brought.")
    scored = models.IntegerField(help_text="How many accounts have a bot score.")
    anchors = IntegersField(help_text="The ids of some reposts within it.")
    reposted = models.IntegerField(help_text="How often its accounts were, before pruning.")

    class Meta:
        ordering = ["number"]
        verbose_name_plural = "communities"

    def __str__(self) -> str:
        return self.name or f"Community {self.number}"

    @property
    def name(self) -> str:
        """Two named communities that have become one keep both names."""
        return " + ".join(dict.fromkeys(each.text for each in self.names.all()))

    @property
    def main_accounts(self) -> list["Trait"]:
        return self._traits(Trait.Kind.ACCOUNT)

    @property
    def hashtags(self) -> list["Trait"]:
        return self._traits(Trait.Kind.HASHTAG)

    @property
    def main_posts(self) -> list["Trait"]:
        return self._traits(Trait.Kind.POST)

    @property
    def inward(self) -> float | None:
        """The share of its reposts that are of its own accounts."""
        return self.flows[self.number - 1] / self.reposts if self.reposts else None

    def _traits(self, kind: str) -> list["Trait"]:
        return [each for each in self.traits.all() if each.kind == kind]


class Trait(models.Model):
    """A main account, hashtag or post. It cites a post that has its text, and goes with it."""

    class Kind(models.TextChoices):
        ACCOUNT = "account"
        HASHTAG = "hashtag"
        POST = "post"

    community = models.ForeignKey(Community, models.CASCADE, related_name="traits")
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=7, choices=Kind)
    text = models.TextField(blank=True)
    count = models.IntegerField(help_text="Of reposts, or of the accounts that use a hashtag.")
    odds_ratio = models.FloatField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.kind} {self.text or self.post_id}"


class CommunityName(models.Model):
    """It outlasts its community, and waits for one with the same accounts."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    community = models.ForeignKey(Community, models.SET_NULL, null=True, related_name="names")
    text = models.CharField(max_length=LONGEST_NAME)
    anchors = IntegersField()
    reposted = models.IntegerField()

    class Meta:
        ordering = ["-reposted", "pk"]

    def __str__(self) -> str:
        return self.text
