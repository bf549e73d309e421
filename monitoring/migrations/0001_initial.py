import uuid

import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotation.fields
import monitoring.models.triage


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
        ("learning", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Community",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField(help_text="From 1, for the largest.")),
                ("accounts", models.IntegerField()),
                ("posts", models.IntegerField(help_text="By its accounts.")),
                ("reposts", models.IntegerField(help_text="By its accounts, in the network.")),
                ("flows", annotation.fields.IntegersField()),
                ("languages", models.JSONField(help_text="Pairs of a code and a number of posts.")),
                (
                    "countries",
                    models.JSONField(help_text="Pairs of an ISO code and a number of accounts."),
                ),
                (
                    "bot_score",
                    models.FloatField(
                        help_text="The median of those that posts brought.", null=True
                    ),
                ),
                ("scored", models.IntegerField(help_text="How many accounts have a bot score.")),
                (
                    "anchors",
                    annotation.fields.IntegersField(help_text="The ids of some reposts within it."),
                ),
                (
                    "reposted",
                    models.IntegerField(help_text="How often its accounts were, before pruning."),
                ),
            ],
            options={
                "verbose_name_plural": "communities",
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Network",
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
                ("asked", models.JSONField()),
                (
                    "basis",
                    models.CharField(help_text="Changes when posts come or go.", max_length=60),
                ),
                ("posts", models.IntegerField(help_text="Those with an author.")),
                ("accounts", models.IntegerField()),
                ("reposts", models.IntegerField()),
                ("pruned", models.BooleanField()),
                ("kept_accounts", models.IntegerField(help_text="Those in some community.")),
                ("kept_reposts", models.IntegerField()),
                (
                    "found",
                    models.IntegerField(help_text="How many communities, the smallest included."),
                ),
                ("modularity", models.FloatField()),
                (
                    "stability",
                    models.FloatField(help_text="The adjusted Rand index between runs.", null=True),
                ),
                ("analysed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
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
            name="Webhook",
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
                ("url", models.CharField(max_length=2000)),
                (
                    "secret",
                    models.CharField(default=monitoring.models.triage.new_secret, max_length=100),
                ),
                ("enabled", models.BooleanField(default=True)),
                (
                    "last_wording",
                    models.BigIntegerField(default=0, help_text="Up to here, all were looked at."),
                ),
                ("looked_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="CommunityName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=60)),
                ("anchors", annotation.fields.IntegersField()),
                ("reposted", models.IntegerField()),
                (
                    "community",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="names",
                        to="monitoring.community",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-reposted", "pk"],
            },
        ),
        migrations.AddField(
            model_name="community",
            name="network",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="communities",
                to="monitoring.network",
            ),
        ),
        migrations.CreateModel(
            name="Ranker",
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
                        help_text="The project's label revision when it was fitted."
                    ),
                ),
                (
                    "trees",
                    models.TextField(blank=True, help_text="Blank while there are too few labels."),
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
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("mastodon", "Mastodon"),
                            ("bluesky", "Bluesky"),
                            ("feed", "RSS or Atom"),
                            ("folder", "Folder"),
                            ("replay", "Replay"),
                            ("api", "API"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.TextField()),
                (
                    "key",
                    models.CharField(
                        help_text="Equal for sources that read the same thing.", max_length=32
                    ),
                ),
                (
                    "address",
                    models.TextField(
                        blank=True, help_text="A URL, a folder, or a replayed file's name."
                    ),
                ),
                (
                    "terms",
                    models.JSONField(default=list, help_text="Hashtags, or the words to look for."),
                ),
                (
                    "token",
                    models.TextField(
                        blank=True, help_text="For a server that asks for one. Never shown."
                    ),
                ),
                (
                    "speed",
                    models.FloatField(
                        default=1, help_text="Of a replay. 60 plays an hour in a minute."
                    ),
                ),
                ("options", models.JSONField(default=dict, help_text="How its files are read.")),
                (
                    "sifted",
                    models.BooleanField(
                        default=False, help_text="Its posts pass through tracking."
                    ),
                ),
                ("cursor", models.JSONField(default=dict, help_text="How far it has been read.")),
                (
                    "step",
                    models.BigIntegerField(
                        default=0, help_text="Grows with every move of the cursor."
                    ),
                ),
                ("paused", models.BooleanField(default=False)),
                ("finished", models.BooleanField(default=False)),
                ("due_at", models.DateTimeField(help_text="When it is read next.", null=True)),
                ("read_at", models.DateTimeField(help_text="When it last answered.", null=True)),
                (
                    "posted_at",
                    models.DateTimeField(help_text="When it last brought a post.", null=True),
                ),
                (
                    "refused_at",
                    models.DateTimeField(help_text="When it last left something out.", null=True),
                ),
                (
                    "behind",
                    models.CharField(
                        blank=True, help_text="What it has yet to read.", max_length=100
                    ),
                ),
                ("progress", models.FloatField(help_text="Of a replay, from 0 to 1.", null=True)),
                ("failures", models.PositiveIntegerField(default=0, help_text="In a row.")),
                ("error", models.TextField(blank=True, help_text="Why its last turn failed.")),
                (
                    "notices",
                    models.JSONField(
                        default=list, help_text="What it last had to say: `at`, `message`."
                    ),
                ),
                ("added", models.BigIntegerField(default=0)),
                (
                    "set_aside",
                    models.BigIntegerField(
                        default=0, help_text="By tracking, as not about the event."
                    ),
                ),
                (
                    "refused",
                    models.BigIntegerField(default=0, help_text="Posts that could not be read."),
                ),
                ("edited", models.BigIntegerField(default=0)),
                ("deleted", models.BigIntegerField(default=0)),
                (
                    "annotations_lost",
                    models.BigIntegerField(default=0, help_text="With deleted or edited posts."),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Seen",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32)),
                (
                    "state",
                    models.JSONField(
                        help_text="What the source's kind remembers of it. Never its text."
                    ),
                ),
                (
                    "check_at",
                    models.DateTimeField(
                        help_text="When to ask whether it is still there.", null=True
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seen",
                        to="monitoring.source",
                    ),
                ),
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
            name="Trait",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("account", "Account"), ("hashtag", "Hashtag"), ("post", "Post")],
                        max_length=7,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                (
                    "count",
                    models.IntegerField(
                        help_text="Of reposts, or of the accounts that use a hashtag."
                    ),
                ),
                ("odds_ratio", models.FloatField(null=True)),
                (
                    "community",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="traits",
                        to="monitoring.community",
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
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.UUIDField(default=uuid.uuid4, help_text="The same at every attempt."),
                ),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("triage.alert", "Alert"),
                            ("triage.overflow", "Too many alerts"),
                            ("triage.test", "Test"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "count",
                    models.PositiveIntegerField(
                        default=1, help_text="How many alerts it stands for."
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("delivered", "Delivered"),
                            ("failed", "Failed"),
                            ("counted", "Counted"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "outcome",
                    models.CharField(
                        blank=True, help_text="Of the latest attempt.", max_length=300
                    ),
                ),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "wording",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="delivery",
                        to="annotation.wording",
                    ),
                ),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="monitoring.webhook",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
            },
        ),
        migrations.CreateModel(
            name="Handling",
            fields=[
                (
                    "wording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="handling",
                        serialize=False,
                        to="annotation.wording",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("taken", "Taken"),
                            ("resolved", "Resolved"),
                            ("dismissed", "Dismissed"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("not_urgent", "Not urgent"),
                            ("irrelevant", "Irrelevant"),
                            ("duplicate", "Duplicate"),
                            ("handled", "Already handled"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "was_taken",
                    models.BooleanField(
                        default=False, help_text="Undo puts it back in their hands."
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "lesson",
                    models.ForeignKey(
                        help_text="What it taught.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.annotation",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="handlings",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["project", "state", "at"], name="monitoring__project_6855d4_idx"
                    ),
                    models.Index(fields=["project", "at"], name="monitoring__project_d938b3_idx"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(allow_unicode=True, db_index=False, max_length=100)),
                ("name", models.CharField(max_length=100)),
                ("keywords", models.JSONField(default=list)),
                ("templates", models.JSONField(default=list)),
                ("examples", models.JSONField(default=list)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("project", "slug"), name="question_once")
                ],
            },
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
                    "arrived_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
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
        migrations.CreateModel(
            name="Shelf",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField()),
                (
                    "revision",
                    models.UUIDField(default=uuid.uuid4, help_text="New with each change."),
                ),
                ("encoder", models.CharField(max_length=300)),
                ("count", models.IntegerField()),
                (
                    "id_sum",
                    models.BigIntegerField(
                        help_text="With `count`, tells whether it is up to date."
                    ),
                ),
                ("packed", models.BinaryField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shelves",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "number"), name="shelf_once")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="source_once"),
        ),
        migrations.AddIndex(
            model_name="seen",
            index=models.Index(
                fields=["source", "check_at"], name="monitoring__source__3dffc5_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="seen",
            constraint=models.UniqueConstraint(fields=("source", "key"), name="seen_once"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                fields=["webhook", "created_at"], name="monitoring__webhook_24d9bc_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("state", "waiting")), fields=["due_at"], name="deliveries_due"
            ),
        ),
    ]
