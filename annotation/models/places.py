from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from annotation.models.posts import Wording
from annotation.models.projects import Project

STEP = "\x1f"  # ends each code in a path


class Gazetteer(models.Model):
    """Where a project's places came from, and how far its posts have been read for them."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    title = models.TextField(help_text="The areas, or the files' names.")
    from_geonames = models.BooleanField()
    stamp = models.CharField(max_length=32, help_text="Changes with what any name means.")
    last_wording = models.BigIntegerField(default=0, help_text="Up to here, all were read.")
    changed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    @property
    def credit(self) -> str:
        return "GeoNames (geonames.org), CC BY 4.0" if self.from_geonames else ""


class Place(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="places", db_index=False)
    code = models.CharField(max_length=300, help_text="Its P-code, or GeoNames' code.")
    name = models.TextField()
    level = models.PositiveSmallIntegerField(help_text="Administrative, or 9 for a town or site.")
    path = models.TextField(help_text="The codes from the widest area down to its own.")
    area = models.TextField(blank=True, help_text="The name of the area that it lies in.")
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    population = models.BigIntegerField(null=True)
    outline = models.TextField(blank=True, help_text="A MultiPolygon's coordinates, as JSON.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "code"], name="place_code_once")]
        indexes = [models.Index(fields=["project", "level"])]

    def __str__(self) -> str:
        return f"{self.name}, {self.area}" if self.area else self.name

    @property
    def codes(self) -> tuple[str, ...]:
        return tuple(self.path.split(STEP)[:-1])


class PlaceName(models.Model):
    """One way to write a place."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    place = models.ForeignKey(Place, models.CASCADE, related_name="names")
    key = models.TextField(help_text="Its words, without case or accents.")
    doubt = models.PositiveSmallIntegerField(help_text="How readily it means something else.")

    class Meta:
        indexes = [models.Index(fields=["project", "key"])]

    def __str__(self) -> str:
        return self.key


class Mention(models.Model):
    """A place name in a text. It is derived from the gazetteer and the corrections."""

    class Basis(models.TextChoices):
        NAME = "name"
        CONTEXT = "context"  # the text also names the area that it lies in
        AMBIGUOUS = "ambiguous"
        SETTLED = "settled"  # by a person, for the name everywhere
        CORRECTED = "corrected"  # by a person, for this text

    project = models.ForeignKey(Project, models.CASCADE, related_name="mentions", db_index=False)
    wording = models.ForeignKey(Wording, models.CASCADE, related_name="mentions", db_index=False)
    place = models.ForeignKey(Place, models.CASCADE, null=True, related_name="+", db_index=False)
    key = models.TextField()
    written = models.TextField()
    basis = models.CharField(max_length=10, choices=Basis)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wording", "key"], name="mention_once")]
        indexes = [
            models.Index(fields=["place", "wording"]),
            models.Index(fields=["project", "key"]),
        ]

    def __str__(self) -> str:
        return self.written


class PlaceCorrection(models.Model):
    """What a person says that a name means, in one text or in all.

    It describes its place and does not point at it, so that it outlasts the gazetteer.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="place_corrections")
    wording = models.ForeignKey(Wording, models.CASCADE, null=True, related_name="+")
    key = models.TextField()
    written = models.TextField()
    code = models.CharField(max_length=300, blank=True, help_text="Blank: it is not a place.")
    name = models.TextField(blank=True)
    area = models.TextField(blank=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["wording", "key"], name="name_corrected_once"),
            models.UniqueConstraint(
                fields=["project", "key"],
                condition=models.Q(wording=None),
                name="name_settled_once",
            ),
        ]

    def __str__(self) -> str:
        return self.written
