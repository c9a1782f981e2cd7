import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import reviewqueue.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("workflows", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Uncounted",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("attempt_id", models.BigIntegerField(null=True)),
                ("event_id", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("key", models.TextField(primary_key=True, serialize=False)),
                ("digest_until", models.DateTimeField(null=True, unique=True)),
                (
                    "first_mismatch_of",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="alert",
                        to="workflows.version",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ShadowRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("live_inputs", models.BooleanField(default=False)),
                ("size", models.PositiveIntegerField()),
                ("trouble", models.TextField(blank=True)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_by", models.CharField(blank=True, max_length=150)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="shadow_run", to="workflows.version"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ShadowResult",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("verdict", models.CharField(blank=True, max_length=4)),
                ("output", reviewqueue.fields.OrderedJSONField(null=True)),
                ("why", models.TextField(blank=True)),
                ("seconds", models.FloatField(default=0)),
                ("prompt_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                (
                    "job",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="jobs.job"),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="insights.shadowrun",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("run", "job"), name="one_shadow_result_per_job")],
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("counts", reviewqueue.fields.OrderedJSONField(default=dict)),
                ("sightings", reviewqueue.fields.OrderedJSONField(default=dict)),
                ("has_mismatch", models.BooleanField(default=False)),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workflows.version",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("has_mismatch", True)), fields=["version"], name="tally_mismatch")
                ],
                "constraints": [models.UniqueConstraint(fields=("day", "version"), name="one_tally_per_day")],
            },
        ),
    ]
