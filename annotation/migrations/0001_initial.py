import django.core.validators
import django.db.models.deletion
import django.db.models.functions.datetime
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotation.fields
import annotation.models.projects


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Attempts",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("count", models.PositiveIntegerField(default=0)),
                ("since", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("slug", models.SlugField(allow_unicode=True, max_length=100, unique=True)),
                (
                    "guidelines",
                    models.TextField(blank=True, help_text="What annotators should know."),
                ),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC",
                        help_text="Times are shown in this zone, and read in it when they name none.",
                        max_length=60,
                        validators=[annotation.models.projects.validate_time_zone],
                    ),
                ),
                (
                    "multi_label",
                    models.BooleanField(
                        default=False, help_text="A post may have several classes."
                    ),
                ),
                (
                    "priorities",
                    models.BooleanField(default=False, help_text="Ask how urgent each post is."),
                ),
                (
                    "hint_question",
                    models.CharField(
                        blank=True,
                        editable=False,
                        help_text="An extra question. Blank: none.",
                        max_length=200,
                    ),
                ),
                ("hint_answers", models.JSONField(blank=True, default=list, editable=False)),
                (
                    "alert_level",
                    models.FloatField(
                        default=0.7,
                        help_text="From this urgency on, a post is critical: triage marks it and announces it.",
                        validators=[
                            django.core.validators.MinValueValidator(0.05),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "learned_order",
                    models.BooleanField(
                        default=False,
                        help_text="Reorder the triage feed by LambdaMART, which also sees metadata.",
                    ),
                ),
                (
                    "suggestions",
                    models.BooleanField(default=True, help_text="Show the model's answer."),
                ),
                (
                    "held_out_share",
                    models.FloatField(
                        default=0.15,
                        help_text="The share of new texts that is never trained on, and measures the model.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(0.5),
                        ],
                    ),
                ),
                (
                    "overlap_share",
                    models.FloatField(
                        default=0,
                        help_text="The share of posts that go to several people, to measure agreement.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "overlap_opinions",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="How many people label each of those.",
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(9),
                        ],
                    ),
                ),
                (
                    "rationale_share",
                    models.FloatField(
                        default=0.5,
                        help_text="The rationale budget, as a share of the labels.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "rationale_count",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The rationale budget as a count, in place of the share.",
                        null=True,
                    ),
                ),
                (
                    "strategy",
                    models.CharField(
                        blank=True,
                        help_text="How the next posts are chosen. Blank: the default.",
                        max_length=30,
                    ),
                ),
                (
                    "encoder",
                    models.CharField(
                        blank=True,
                        help_text="What models start from. Blank: by the posts' languages.",
                        max_length=300,
                    ),
                ),
                (
                    "retrain_every",
                    models.PositiveIntegerField(
                        default=50,
                        help_text="Retrain after this many new labels, or a fifth more if that is more. 0: never.",
                    ),
                ),
                (
                    "retention_days",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Posts are deleted for good this many days after they arrived. Null: never.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                    ),
                ),
                (
                    "deleting",
                    models.BooleanField(
                        default=False, editable=False, help_text="Out of all reach."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Wording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "digest",
                    models.BigIntegerField(
                        help_text="Of the tokens. Also serves as a random order."
                    ),
                ),
                ("joined_tokens", models.TextField()),
                (
                    "split",
                    models.CharField(
                        choices=[("train", "Train"), ("valid", "Valid"), ("test", "Test")],
                        max_length=5,
                    ),
                ),
                (
                    "split_given",
                    models.BooleanField(default=False, help_text="By a file, not drawn by Tocsin."),
                ),
                (
                    "language",
                    models.CharField(
                        blank=True, help_text="Its code. Blank: unknown.", max_length=3
                    ),
                ),
                (
                    "language_given",
                    models.BooleanField(default=False, help_text="By a post, and not detected."),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wordings",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(max_length=100)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Gazetteer",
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
                ("title", models.TextField(help_text="The areas, or the files' names.")),
                ("from_geonames", models.BooleanField()),
                (
                    "stamp",
                    models.CharField(help_text="Changes with what any name means.", max_length=32),
                ),
                (
                    "last_wording",
                    models.BigIntegerField(default=0, help_text="Up to here, all were read."),
                ),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="tally",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                ("posts", models.IntegerField(default=0)),
                ("wordings", models.IntegerField(default=0)),
                ("labels", models.IntegerField(default=0)),
                ("rationales", models.IntegerField(default=0)),
                (
                    "revision",
                    models.IntegerField(
                        default=0, help_text="Grows by one with each changed label."
                    ),
                ),
                (
                    "languages",
                    models.JSONField(default=dict, help_text="Wordings, by language code."),
                ),
                (
                    "multilingual",
                    models.BooleanField(default=False, help_text="Enough of them are not English."),
                ),
                (
                    "encoder_missed_at",
                    models.DateTimeField(
                        help_text="When the multilingual encoder last failed to download, until it does.",
                        null=True,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "file",
                    models.FileField(
                        blank=True, help_text="Kept until it is read.", upload_to="uploads"
                    ),
                ),
                (
                    "digest",
                    models.CharField(blank=True, help_text="Of the file's bytes.", max_length=64),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("uploaded", "Uploaded"),
                            ("checking", "Checking"),
                            ("storing", "Storing"),
                            ("done", "Done"),
                            ("undoing", "Undoing"),
                            ("undone", "Undone"),
                        ],
                        default="uploaded",
                        max_length=10,
                    ),
                ),
                ("options", models.JSONField(default=dict)),
                ("report", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("viewer", "Viewer"),
                            ("annotator", "Annotator"),
                            ("reviewer", "Reviewer"),
                            ("manager", "Manager"),
                        ],
                        max_length=10,
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("viewer", "Viewer"),
                            ("annotator", "Annotator"),
                            ("reviewer", "Reviewer"),
                            ("manager", "Manager"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "counted",
                    models.BooleanField(
                        default=True, help_text="Their annotations count in labels."
                    ),
                ),
                ("removed", models.BooleanField(default=False)),
                (
                    "saves",
                    models.IntegerField(default=0, help_text="How many posts they have labelled."),
                ),
                (
                    "languages",
                    models.JSONField(
                        default=list, help_text="The codes that they read. None: all."
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="annotation.project",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Place",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "code",
                    models.CharField(help_text="Its P-code, or GeoNames' code.", max_length=300),
                ),
                ("name", models.TextField()),
                (
                    "level",
                    models.PositiveSmallIntegerField(
                        help_text="Administrative, or 9 for a town or site."
                    ),
                ),
                (
                    "path",
                    models.TextField(help_text="The codes from the widest area down to its own."),
                ),
                (
                    "area",
                    models.TextField(blank=True, help_text="The name of the area that it lies in."),
                ),
                ("latitude", models.FloatField(null=True)),
                ("longitude", models.FloatField(null=True)),
                ("population", models.BigIntegerField(null=True)),
                (
                    "outline",
                    models.TextField(
                        blank=True, help_text="A MultiPolygon's coordinates, as JSON."
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="places",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("written", models.TextField()),
                (
                    "basis",
                    models.CharField(
                        choices=[
                            ("name", "Name"),
                            ("context", "Context"),
                            ("ambiguous", "Ambiguous"),
                            ("settled", "Settled"),
                            ("corrected", "Corrected"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mentions",
                        to="annotation.project",
                    ),
                ),
                (
                    "wording",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mentions",
                        to="annotation.wording",
                    ),
                ),
                (
                    "place",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.place",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlaceCorrection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("written", models.TextField()),
                (
                    "code",
                    models.CharField(
                        blank=True, help_text="Blank: it is not a place.", max_length=300
                    ),
                ),
                ("name", models.TextField(blank=True)),
                ("area", models.TextField(blank=True)),
                ("latitude", models.FloatField(null=True)),
                ("longitude", models.FloatField(null=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="place_corrections",
                        to="annotation.project",
                    ),
                ),
                (
                    "wording",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.wording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlaceName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField(help_text="Its words, without case or accents.")),
                (
                    "doubt",
                    models.PositiveSmallIntegerField(
                        help_text="How readily it means something else."
                    ),
                ),
                (
                    "place",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="names",
                        to="annotation.place",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "external_id",
                    models.CharField(help_text="The `id` in files and in the API.", max_length=255),
                ),
                ("text", models.TextField(help_text="Exactly as it came.")),
                (
                    "created_at",
                    models.DateTimeField(help_text="When it was posted, if known.", null=True),
                ),
                (
                    "arrived_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(),
                        help_text="Retention counts from here.",
                    ),
                ),
                ("author", models.TextField(blank=True)),
                ("repost_of_author", models.TextField(blank=True)),
                (
                    "language",
                    models.TextField(blank=True, help_text="As its file said. See its wording's."),
                ),
                (
                    "split",
                    models.CharField(
                        blank=True,
                        choices=[("train", "Train"), ("valid", "Valid"), ("test", "Test")],
                        help_text="As its file said.",
                        max_length=5,
                    ),
                ),
                ("metadata", models.JSONField(default=dict)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="annotation.project",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="posts",
                        to="annotation.import",
                    ),
                ),
                (
                    "wording",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="annotation.wording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                ("resolved", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "raised_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="flags",
                        to="annotation.project",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="flags",
                        to="annotation.post",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Annotation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "credit",
                    models.CharField(
                        blank=True, help_text="Who a file says made it.", max_length=150
                    ),
                ),
                (
                    "classes",
                    annotation.fields.IntegersField(
                        help_text="Sorted class ids. None of them: the post was skipped."
                    ),
                ),
                (
                    "spans",
                    models.JSONField(
                        help_text="The rationale. Null: it was not asked for.", null=True
                    ),
                ),
                (
                    "priority",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("irrelevant", "Irrelevant"),
                            ("low", "Low"),
                            ("medium", "Medium"),
                            ("high", "High"),
                            ("critical", "Critical"),
                        ],
                        max_length=10,
                    ),
                ),
                ("hint", models.CharField(blank=True, db_default="", default="", max_length=60)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("typed", "Typed"),
                            ("accepted", "Accepted"),
                            ("imported", "Imported"),
                            ("triage", "Triage"),
                        ],
                        default="typed",
                        max_length=10,
                    ),
                ),
                (
                    "ruling",
                    models.BooleanField(
                        default=False, help_text="A reviewer's last word on the post."
                    ),
                ),
                (
                    "current",
                    models.BooleanField(default=True, help_text="False once edited or withdrawn."),
                ),
                (
                    "key",
                    models.UUIDField(
                        help_text="Chosen by the client, to make a replay harmless.", null=True
                    ),
                ),
                (
                    "seconds",
                    models.FloatField(help_text="How long the post was on the screen.", null=True),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "annotator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="annotations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotations",
                        to="annotation.project",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotations",
                        to="annotation.import",
                    ),
                ),
                (
                    "wording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotations",
                        to="annotation.wording",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotations",
                        to="annotation.post",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PostClass",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(help_text="The class as files spell it.", max_length=100),
                ),
                ("description", models.TextField(blank=True)),
                (
                    "keywords",
                    models.CharField(blank=True, help_text="Separated by commas.", max_length=1000),
                ),
                (
                    "examples",
                    models.TextField(blank=True, help_text="Typical posts, one to a line."),
                ),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("needs_rationale", models.BooleanField(default=True)),
                (
                    "actionable",
                    models.BooleanField(default=False, help_text="Its posts call for a response."),
                ),
                ("in_briefings", models.BooleanField(default=True)),
                ("retired", models.BooleanField(default=False)),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="annotation.postclass",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="classes",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="QueueItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slot",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Which of its opinions this is."
                    ),
                ),
                ("rank", models.IntegerField()),
                (
                    "pinned",
                    models.BooleanField(
                        default=False, help_text="Wanted whatever the model thinks."
                    ),
                ),
                ("reason", models.CharField(max_length=200)),
                ("wants_rationale", models.BooleanField()),
                ("suggested_classes", annotation.fields.IntegersField(default=tuple)),
                ("suggested_rationale", annotation.fields.IntegersField(null=True)),
                (
                    "suggested_priority",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("irrelevant", "Irrelevant"),
                            ("low", "Low"),
                            ("medium", "Medium"),
                            ("high", "High"),
                            ("critical", "Critical"),
                        ],
                        max_length=10,
                    ),
                ),
                ("confidence", models.FloatField(null=True)),
                (
                    "suggested_by",
                    models.CharField(blank=True, help_text="The model, in words.", max_length=100),
                ),
                ("held_until", models.DateTimeField(null=True)),
                (
                    "holder",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.post",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="queue",
                        to="annotation.project",
                    ),
                ),
                (
                    "wording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="queue_items",
                        to="annotation.wording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sign",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="Blank marks the last post indexed.", max_length=100
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.post",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="signs",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SignInLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.BigIntegerField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tombstones",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("issuer", models.CharField(max_length=500)),
                (
                    "subject",
                    models.CharField(
                        help_text="The provider's id for the account.", max_length=255
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identities",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("issuer", "subject"), name="identity_has_one_user"
                    ),
                    models.UniqueConstraint(
                        fields=("issuer", "user"), name="user_has_one_identity"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "wording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="label",
                        serialize=False,
                        to="annotation.wording",
                    ),
                ),
                ("classes", annotation.fields.IntegersField(help_text="Sorted class ids.")),
                (
                    "rationale",
                    annotation.fields.IntegersField(
                        help_text="Token indices. Null: nobody was asked.", null=True
                    ),
                ),
                (
                    "priority",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("irrelevant", "Irrelevant"),
                            ("low", "Low"),
                            ("medium", "Medium"),
                            ("high", "High"),
                            ("critical", "Critical"),
                        ],
                        max_length=10,
                    ),
                ),
                ("hint", models.CharField(blank=True, db_default="", default="", max_length=60)),
                (
                    "disputed",
                    models.BooleanField(
                        default=False, help_text="Opinions differ, with no ruling."
                    ),
                ),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="wording",
            index=models.Index(fields=["project", "id"], name="annotation__project_d8e130_idx"),
        ),
        migrations.AddIndex(
            model_name="wording",
            index=models.Index(
                fields=["project", "split", "digest"], name="annotation__project_bb05a9_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="wording",
            index=models.Index(
                fields=["project", "language", "digest"], name="annotation__project_926e5e_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="wording",
            constraint=models.UniqueConstraint(fields=("project", "digest"), name="wording_once"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="member_once"),
        ),
        migrations.AddIndex(
            model_name="place",
            index=models.Index(fields=["project", "level"], name="annotation__project_989cd3_idx"),
        ),
        migrations.AddConstraint(
            model_name="place",
            constraint=models.UniqueConstraint(fields=("project", "code"), name="place_code_once"),
        ),
        migrations.AddIndex(
            model_name="mention",
            index=models.Index(fields=["place", "wording"], name="annotation__place_i_1e583a_idx"),
        ),
        migrations.AddIndex(
            model_name="mention",
            index=models.Index(fields=["project", "key"], name="annotation__project_a397d9_idx"),
        ),
        migrations.AddConstraint(
            model_name="mention",
            constraint=models.UniqueConstraint(fields=("wording", "key"), name="mention_once"),
        ),
        migrations.AddConstraint(
            model_name="placecorrection",
            constraint=models.UniqueConstraint(
                fields=("wording", "key"), name="name_corrected_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="placecorrection",
            constraint=models.UniqueConstraint(
                condition=models.Q(("wording", None)),
                fields=("project", "key"),
                name="name_settled_once",
            ),
        ),
        migrations.AddIndex(
            model_name="placename",
            index=models.Index(fields=["project", "key"], name="annotation__project_646df5_idx"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["project", "id"], name="annotation__project_de1104_idx"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                fields=["project", "created_at", "wording", "id"], name="posts_in_time"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                fields=["wording", "created_at", "project", "id"], name="posts_of_text"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                models.F("project"),
                django.db.models.functions.text.Lower("author"),
                name="post_by_author",
            ),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(
                fields=("project", "external_id"), name="post_id_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(
                condition=models.Q(("resolved", False)),
                fields=("post", "raised_by"),
                name="one_open_flag",
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("annotator__isnull", False), ("current", True)),
                fields=("wording", "annotator"),
                name="one_opinion_per_person",
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("annotator__isnull", True), ("current", True)),
                fields=("post", "credit"),
                name="one_imported_opinion_per_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key__isnull", False)),
                fields=("key",),
                name="annotation_key_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="postclass",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="class_name_once"),
        ),
        migrations.AddIndex(
            model_name="queueitem",
            index=models.Index(fields=["project", "rank"], name="annotation__project_336df9_idx"),
        ),
        migrations.AddConstraint(
            model_name="queueitem",
            constraint=models.UniqueConstraint(fields=("wording", "slot"), name="slot_once"),
        ),
        migrations.AddConstraint(
            model_name="queueitem",
            constraint=models.UniqueConstraint(
                fields=("wording", "holder"), name="one_slot_per_person"
            ),
        ),
        migrations.AddIndex(
            model_name="sign",
            index=models.Index(
                fields=["project", "key", "post"],
                name="posts_by_sign",
                opclasses=["", "varchar_pattern_ops", ""],
            ),
        ),
        migrations.AddConstraint(
            model_name="tombstone",
            constraint=models.UniqueConstraint(fields=("project", "digest"), name="buried_once"),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(
                fields=["project", "classes"], name="annotation__project_288e5c_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(
                fields=["project", "updated_at", "wording"], name="annotation__project_c279ff_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(
                condition=models.Q(("hint__gt", "")), fields=["project", "hint"], name="hinted"
            ),
        ),
    ]
