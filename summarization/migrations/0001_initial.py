import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotation.fields
import summarization.drafts.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("clustered", models.BooleanField()),
                ("writer", models.CharField(max_length=200)),
                (
                    "paragraphs",
                    models.JSONField(
                        help_text="Each is a section's id, and sentences with post ids."
                    ),
                ),
                ("dropped", models.JSONField(help_text="How many sentences, for each reason.")),
                ("notes", models.JSONField(default=list)),
                ("written_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Parse",
            fields=[
                (
                    "wording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="parse",
                        serialize=False,
                        to="annotation.wording",
                    ),
                ),
                ("pairs", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Briefing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=100)),
                ("recipe_fields", models.JSONField()),
                ("recipe_key", models.CharField(max_length=32)),
                (
                    "every_minutes",
                    models.PositiveIntegerField(default=0, help_text="How often to refresh it."),
                ),
                (
                    "after_training",
                    models.BooleanField(default=False, help_text="Refresh it with each new model."),
                ),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="briefings",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="DraftSource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "draft",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="summarization.draft",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=summarization.drafts.models.with_its_draft,
                        related_name="+",
                        to="annotation.post",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recipe_fields", models.JSONField()),
                ("since", models.DateTimeField(null=True)),
                ("until", models.DateTimeField(null=True)),
                ("classes", annotation.fields.IntegersField(help_text="Those that it covers.")),
                ("posts", models.IntegerField(default=0, help_text="How many it was chosen from.")),
                (
                    "model",
                    models.CharField(
                        blank=True, help_text="The live one, in words.", max_length=100
                    ),
                ),
                (
                    "notes",
                    models.JSONField(
                        default=list, help_text="What the reader should know, in sentences."
                    ),
                ),
                (
                    "basis",
                    models.CharField(
                        help_text="Changes with anything that it rests on.", max_length=32
                    ),
                ),
                (
                    "last_wording",
                    models.BigIntegerField(help_text="Later ones had not arrived, or been read."),
                ),
                (
                    "previous_at",
                    models.DateTimeField(help_text="What `new` is measured from.", null=True),
                ),
                ("written_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "briefing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="editions",
                        to="summarization.briefing",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.AddField(
            model_name="draft",
            name="edition",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="draft",
                to="summarization.edition",
            ),
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "wording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="mark",
                        serialize=False,
                        to="annotation.wording",
                    ),
                ),
                (
                    "placement",
                    models.CharField(
                        blank=True,
                        choices=[("pinned", "Pinned"), ("removed", "Removed")],
                        max_length=10,
                    ),
                ),
                (
                    "truth",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("verified", "Verified"),
                            ("rumour", "Rumour"),
                            ("false", "False"),
                        ],
                        max_length=10,
                    ),
                ),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "judged_by",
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
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="marks",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Section",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField(null=True)),
                ("end", models.DateTimeField(null=True)),
                ("posts", models.IntegerField()),
                (
                    "gap",
                    models.FloatField(
                        default=0, help_text="How much better a choice might be. 0: none is."
                    ),
                ),
                ("notes", models.JSONField(default=list)),
                (
                    "edition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sections",
                        to="summarization.edition",
                    ),
                ),
                (
                    "post_class",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.postclass",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("classes", annotation.fields.IntegersField()),
                (
                    "rationale",
                    annotation.fields.IntegersField(help_text="Token indices.", null=True),
                ),
                ("rationale_by_model", models.BooleanField()),
                (
                    "sub_event_tokens",
                    annotation.fields.IntegersField(
                        help_text="The indices of its nouns and verbs that pair."
                    ),
                ),
                ("reposts", models.IntegerField()),
                ("new", models.BooleanField()),
                (
                    "history",
                    models.JSONField(
                        help_text="The earlier values of its totals, the oldest first."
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
                    "section",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lines",
                        to="summarization.section",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="SubEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("weight", models.FloatField()),
                ("posts", models.IntegerField(help_text="Distinct ones.")),
                (
                    "trend",
                    annotation.fields.IntegersField(
                        help_text="New posts in equal steps from the section's start to its end."
                    ),
                ),
                (
                    "post_ids",
                    annotation.fields.IntegersField(help_text="The most reposted of them."),
                ),
                (
                    "section",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sub_events",
                        to="summarization.section",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="briefing",
            constraint=models.UniqueConstraint(
                condition=models.Q(("name", "")),
                fields=("project", "recipe_key"),
                name="unsaved_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="briefing",
            constraint=models.UniqueConstraint(
                condition=models.Q(("name", ""), _negated=True),
                fields=("project", "name"),
                name="briefing_name_once",
            ),
        ),
    ]
