import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import reviewqueue.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workflows", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "fields",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                ("counts", reviewqueue.fields.OrderedJSONField(default=dict)),
                ("created_by", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "workflow",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="batches",
                        to="workflows.workflow",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="BatchEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("job_id", models.UUIDField()),
                ("revision", models.PositiveIntegerField()),
                ("change", models.CharField(max_length=10)),
                ("replaces_batch", models.PositiveIntegerField(null=True)),
                ("decided_at", models.DateTimeField()),
                ("decided_by", models.CharField(blank=True, max_length=150)),
                ("headline", models.CharField(blank=True, max_length=200)),
                ("output", reviewqueue.fields.OrderedJSONField(null=True)),
                ("origins", reviewqueue.fields.OrderedJSONField(null=True)),
                ("metadata", reviewqueue.fields.OrderedJSONField(null=True)),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="setup.batch",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.UniqueConstraint(fields=("workflow", "number"), name="one_batch_per_number"),
        ),
        migrations.AddIndex(
            model_name="batchentry",
            index=models.Index(fields=["batch", "job_id"], name="batch_entries"),
        ),
        migrations.AddConstraint(
            model_name="batchentry",
            constraint=models.UniqueConstraint(fields=("job_id", "revision"), name="a_revision_is_exported_once"),
        ),
    ]
