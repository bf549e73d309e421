import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import annotation.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Findings",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                (
                    "revision",
                    models.IntegerField(
                        help_text="The project's label revision when it last began."
                    ),
                ),
                (
                    "curve",
                    models.JSONField(
                        default=dict, help_text="Empty while there are too few labels."
                    ),
                ),
                (
                    "verdict",
                    models.JSONField(default=dict, help_text="Whether more labels still pay."),
                ),
                ("mistakes", models.JSONField(default=list)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Sweep",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                (
                    "step",
                    models.BigIntegerField(
                        default=0, help_text="Grows with every change of this row."
                    ),
                ),
                (
                    "basis",
                    models.BigIntegerField(
                        help_text="Of the predictions that it is making.", null=True
                    ),
                ),
                (
                    "encoder",
                    models.CharField(blank=True, help_text="Of its vectors.", max_length=300),
                ),
                (
                    "last_id",
                    models.BigIntegerField(
                        default=0, help_text="The newest wording that it knows of."
                    ),
                ),
                (
                    "sampled",
                    models.IntegerField(
                        default=0, help_text="The wordings when its sample last began."
                    ),
                ),
                (
                    "legs",
                    models.JSONField(
                        default=list, help_text="What is still to be looked through, in order."
                    ),
                ),
                ("held", models.JSONField(default=dict, help_text="The last batch of each lane.")),
                (
                    "unannounced",
                    models.BooleanField(default=False, help_text="Predictions have been made."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Vector",
            fields=[
                (
                    "wording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="vector",
                        serialize=False,
                        to="annotation.wording",
                    ),
                ),
                ("encoder", models.CharField(max_length=300)),
                ("packed", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "kind",
                    models.CharField(
                        help_text="The learner: fac-bert, quick and so on.", max_length=20
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("requested", "Requested"),
                            ("automatic", "Automatic"),
                            ("imported", "Imported"),
                        ],
                        max_length=10,
                    ),
                ),
                ("live", models.BooleanField(default=False)),
                (
                    "stopgap",
                    models.BooleanField(
                        default=False, help_text="Live only until FAC-BERT is trained."
                    ),
                ),
                ("note", models.TextField(blank=True, help_text="Why it did or did not go live.")),
                (
                    "folder",
                    models.CharField(
                        blank=True, help_text="Blank once its files are gone.", max_length=40
                    ),
                ),
                (
                    "class_ids",
                    annotation.fields.IntegersField(
                        help_text="The class behind each output, or 0 for none of ours."
                    ),
                ),
                (
                    "settings",
                    models.JSONField(default=dict, help_text="The encoder, the seed and the rest."),
                ),
                (
                    "data",
                    models.JSONField(
                        default=dict, help_text="What it learned from: counts and a hash."
                    ),
                ),
                (
                    "revision",
                    models.IntegerField(
                        help_text="The project's label revision when it was trained."
                    ),
                ),
                (
                    "scores",
                    models.JSONField(default=dict, help_text="By split, where that had labels."),
                ),
                ("seconds", models.FloatField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "wording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="prediction",
                        serialize=False,
                        to="annotation.wording",
                    ),
                ),
                (
                    "basis",
                    models.BigIntegerField(
                        help_text="Changes with the version, and when classes merge."
                    ),
                ),
                (
                    "classes",
                    annotation.fields.IntegersField(help_text="Class ids, the likeliest first."),
                ),
                ("confidence", models.FloatField()),
                ("scores", models.JSONField(help_text="The probability of each class, by id.")),
                (
                    "priority",
                    models.FloatField(
                        help_text="From 0 to 1, if the model knows of any.", null=True
                    ),
                ),
                (
                    "rationale",
                    annotation.fields.IntegersField(help_text="Token indices.", null=True),
                ),
                ("packed_attention", models.BinaryField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="predictions",
                        to="annotation.project",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="learning.modelversion",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(
                fields=("project", "number"), name="version_number_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("live", True)), fields=("project",), name="one_live"
            ),
        ),
        migrations.AddIndex(
            model_name="prediction",
            index=models.Index(
                fields=["project", "classes", "confidence", "wording"],
                name="learning_pr_project_139db3_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="prediction",
            index=models.Index(
                fields=["project", "confidence", "wording"], name="learning_pr_project_8651c0_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="prediction",
            index=models.Index(
                condition=models.Q(("priority__isnull", False)),
                fields=["project", "priority"],
                name="urgency",
            ),
        ),
    ]
