from uuid import uuid4

from django.db import models

from annotation.models import Project


class Shelf(models.Model):
    """The sketches of the vectors in one range of wording ids. Derived: `shelve` rebuilds it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="shelves", db_index=False)
    number = models.BigIntegerField()
    revision = models.UUIDField(default=uuid4, help_text="New with each change.")
    encoder = models.CharField(max_length=300)
    count = models.IntegerField()
    id_sum = models.BigIntegerField(help_text="With `count`, tells whether it is up to date.")
    packed = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="shelf_once")]

    def __str__(self) -> str:
        return f"shelf {self.number}"


class Question(models.Model):
    """A team's own standing question, or its version of the ready one with this slug."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="questions", db_index=False)
    slug = models.SlugField(max_length=100, allow_unicode=True, db_index=False)
    name = models.CharField(max_length=100)
    keywords = models.JSONField(default=list)
    templates = models.JSONField(default=list)
    examples = models.JSONField(default=list)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "slug"], name="question_once")]

    def __str__(self) -> str:
        return self.name
