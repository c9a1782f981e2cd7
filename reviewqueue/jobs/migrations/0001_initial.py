import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import reviewqueue.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workflows", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.UUIDField(default=reviewqueue.fields.time_ordered_id, primary_key=True, serialize=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("needs_review", "Needs Review"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                        ],
                        default="queued",
                        max_length=12,
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=1)),
                ("stamp", models.PositiveIntegerField(default=0)),
                ("input", reviewqueue.fields.OrderedJSONField()),
                ("metadata", reviewqueue.fields.OrderedJSONField(null=True)),
                ("callback_url", models.CharField(blank=True, max_length=2000)),
                ("has_file", models.BooleanField(default=False)),
                ("is_check", models.BooleanField(default=False)),
                ("given_output", reviewqueue.fields.OrderedJSONField(null=True)),
                (
                    "related",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None),
                ),
                ("idempotency_key", models.CharField(blank=True, max_length=255)),
                ("request_digest", models.CharField(blank=True, max_length=64)),
                ("is_sample", models.BooleanField(default=False)),
                ("lane", models.CharField(max_length=8)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("reruns", models.PositiveIntegerField(default=0)),
                ("model_down_since", models.DateTimeField(null=True)),
                ("output", reviewqueue.fields.OrderedJSONField(null=True)),
                ("origins", reviewqueue.fields.OrderedJSONField(default=dict)),
                ("duplicate_of", models.UUIDField(null=True)),
                (
                    "tray",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "None"),
                            ("quarantined", "Quarantined"),
                            ("drafts", "Drafts"),
                            ("fallback", "Fallback"),
                            ("audit", "Audit"),
                            ("unposted", "Unposted"),
                        ],
                        max_length=12,
                    ),
                ),
                ("headline", models.CharField(blank=True, max_length=200)),
                ("why", models.CharField(blank=True, max_length=300)),
                (
                    "reasons",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=60), default=list, size=None
                    ),
                ),
                ("origin", models.CharField(blank=True, max_length=10)),
                ("urgent", models.BooleanField(default=False)),
                ("touched", models.BooleanField(default=False)),
                ("decided_by", models.CharField(blank=True, max_length=150)),
                ("reject_reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("overdue_at", models.DateTimeField(null=True)),
                ("decided_at", models.DateTimeField(null=True)),
                ("erased_at", models.DateTimeField(null=True)),
                (
                    "assignee",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("calls", reviewqueue.fields.OrderedJSONField(default=list)),
                ("raw_output", reviewqueue.fields.OrderedJSONField(null=True)),
                ("context", reviewqueue.fields.OrderedJSONField(default=dict)),
                ("output", reviewqueue.fields.OrderedJSONField(null=True)),
                ("origins", reviewqueue.fields.OrderedJSONField(default=dict)),
                ("verdict", models.CharField(max_length=4)),
                ("fallback", models.BooleanField(default=False)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("prompt_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="workflows.version",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SourceFile",
            fields=[
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="file",
                        serialize=False,
                        to="jobs.job",
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("media_type", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64)),
                ("data", models.BinaryField()),
                ("context", reviewqueue.fields.OrderedJSONField(null=True)),
                ("pages", reviewqueue.fields.OrderedJSONField(default=list)),
                ("words", reviewqueue.fields.OrderedJSONField(default=list)),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="attempt",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="jobs.attempt",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="version",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="workflows.version"
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="workflow",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="jobs",
                to="workflows.workflow",
            ),
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                (
                    "workflow",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workflows.workflow",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="identities", to="jobs.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("type", models.CharField(max_length=30)),
                ("actor", models.CharField(blank=True, max_length=150)),
                ("data", reviewqueue.fields.OrderedJSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="jobs.job"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="attempt",
            name="job",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="attempts", to="jobs.job"
            ),
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("guard", models.CharField(max_length=60)),
                ("field", models.TextField(null=True)),
                ("severity", models.CharField(max_length=8)),
                ("message", models.TextField()),
                ("spans", reviewqueue.fields.OrderedJSONField(default=list)),
                ("value", models.TextField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="findings", to="jobs.attempt"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "indexes": [
                    models.Index(
                        condition=models.Q(
                            ("guard__in", ["missing_key", "type_change", "enum_drift", "range_drift", "new_key"])
                        ),
                        fields=["created_at"],
                        name="finding_drift",
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("status", "queued")), fields=["workflow", "lane", "due_at"], name="job_due"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(condition=models.Q(("status", "running")), fields=["due_at"], name="job_leases"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["workflow", "updated_at", "id"], name="job_updates"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("model_down_since__isnull", False), ("status", "needs_review"), ("touched", False)),
                fields=["created_at"],
                name="job_awaits_model",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("decided_at__isnull", False), ("tray", ""), ("erased_at", None)),
                fields=["decided_at"],
                name="job_retention",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("tray", ""), _negated=True),
                fields=["tray", "-urgent", "created_at", "id"],
                name="job_tray",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("tray", ""), _negated=True),
                fields=["workflow", "tray", "-urgent", "created_at", "id"],
                include=("status",),
                name="job_workflow_tray",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("decided_at__isnull", False), ("tray", "")),
                fields=["decided_at", "id"],
                name="job_done",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("decided_at__isnull", False), ("tray", "")),
                fields=["workflow", "decided_at", "id"],
                name="job_workflow_done",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["created_at", "id"], name="job_arrival"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["workflow", "created_at", "id"], name="job_workflow_arrival"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("reasons", []), _negated=True),
                fastupdate=False,
                fields=["reasons"],
                name="job_reasons",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("origin", ""), _negated=True),
                fields=["origin", "tray", "workflow"],
                name="job_origin",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("assignee__isnull", False)), fields=["assignee", "tray"], name="job_assignee"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(condition=models.Q(("status", "rejected")), fields=["created_at"], name="job_rejected"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("tray", ""), _negated=True), fields=["tray", "overdue_at"], name="job_overdue"
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("idempotency_key", ""), _negated=True),
                fields=("workflow", "idempotency_key"),
                name="one_job_per_key",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["queued", "running", "needs_review", "approved", "rejected"])),
                name="known_status",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(("status", "needs_review"), ("tray", ""), _negated=True),
                name="held_jobs_have_a_tray",
            ),
        ),
        migrations.AddConstraint(
            model_name="identity",
            constraint=models.UniqueConstraint(fields=("workflow", "key"), name="one_owner_per_identity"),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(fields=["created_at"], name="attempt_time"),
        ),
    ]
