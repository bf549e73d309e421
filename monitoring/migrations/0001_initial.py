import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Tracking",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="tracking",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "encoder",
                    models.CharField(
                        blank=True, help_text="Blank: the graphs alone.", max_length=300
                    ),
                ),
                (
                    "encoding",
                    models.BooleanField(
                        default=False, help_text="The encoder is ready and in use."
                    ),
                ),
                ("seeds", models.PositiveIntegerField(help_text="Distinct texts.")),
                ("kept", models.BigIntegerField(default=0)),
                ("rejected", models.BigIntegerField(default=0)),
                ("rescued", models.BigIntegerField(default=0)),
                (
                    "terms",
                    models.JSONField(
                        default=list, help_text="The leading ones, as pages show them."
                    ),
                ),
                (
                    "step",
                    models.BinaryField(
                        help_text="JSON: the posts judged since the memory last changed."
                    ),
                ),
                (
                    "revision",
                    models.UUIDField(default=uuid.uuid4, help_text="New with each change."),
                ),
                ("memory_revision", models.UUIDField(default=uuid.uuid4)),
            ],
        ),
        migrations.CreateModel(
            name="TrackingMemory",
            fields=[
                (
                    "tracking",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="monitoring.tracking",
                    ),
                ),
                ("data", models.BinaryField(help_text="JSON.")),
            ],
        ),
        migrations.CreateModel(
            name="RejectedPost",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=255)),
                ("digest", models.BigIntegerField(help_text="Of the tokens, as a wording's.")),
                ("score", models.FloatField(help_text="The log-odds that it was about the event.")),
                ("folded_text", models.TextField(help_text="In lower case, to be searched.")),
                ("fields", models.JSONField(help_text="The whole record.")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rejected_posts",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["project", "id"], name="monitoring__project_b76aa4_idx"),
                    models.Index(
                        fields=["project", "score"], name="monitoring__project_fa5784_idx"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("project", "external_id", "digest"), name="rejected_post_once"
                    )
                ],
            },
        ),
    ]
