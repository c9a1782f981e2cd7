import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workflows", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Channel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=120)),
                ("url", models.CharField(max_length=2000)),
                ("service", models.CharField(max_length=120)),
                (
                    "topics",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("waiting", "Items waiting"),
                                ("urgent", "Urgent items"),
                                ("overdue", "Overdue items"),
                                ("results", "Notable results"),
                                ("drift", "Drift alerts"),
                            ],
                            max_length=10,
                        ),
                        size=None,
                    ),
                ),
                ("resting_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("failures", models.PositiveIntegerField(default=0)),
                (
                    "workflow",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="channels",
                        to="workflows.workflow",
                    ),
                ),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("job_id", models.UUIDField()),
                ("revision", models.PositiveIntegerField()),
                ("callback_url", models.CharField(blank=True, max_length=2000)),
                ("host", models.CharField(max_length=260)),
                ("body", models.TextField()),
                (
                    "status",
                    models.CharField(
                        choices=[("pending", "Pending"), ("delivered", "Delivered"), ("failed", "Failed")],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sending", models.BooleanField(default=False)),
                ("give_up_at", models.DateTimeField()),
                ("tries", models.PositiveIntegerField(default=0)),
                ("last_answer", models.CharField(blank=True, max_length=400)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "workflow",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="deliveries", to="workflows.workflow"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("status", "pending")), fields=["due_at"], name="delivery_due"),
                    models.Index(condition=models.Q(("sending", True)), fields=["host"], name="delivery_sending"),
                    models.Index(
                        condition=models.Q(("status", "failed")), fields=["workflow", "-id"], name="delivery_failed"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("job_id"),
                        models.F("revision"),
                        models.F("callback_url"),
                        name="one_delivery_per_receiver",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("waiting", "Items waiting"),
                            ("urgent", "Urgent items"),
                            ("overdue", "Overdue items"),
                            ("results", "Notable results"),
                            ("drift", "Drift alerts"),
                        ],
                        max_length=10,
                    ),
                ),
                ("job_id", models.UUIDField(db_index=True, null=True)),
                ("title", models.TextField(blank=True)),
                ("body", models.TextField(blank=True)),
                ("link", models.TextField(blank=True)),
                ("pending", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sent_at", models.DateTimeField(null=True)),
                (
                    "channel",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notifications",
                        to="delivery.channel",
                    ),
                ),
                (
                    "workflow",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workflows.workflow",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("pending", True)), fields=["channel", "topic"], name="notification_pending"
                    ),
                    models.Index(fields=["channel", "sent_at"], name="notification_sent"),
                ],
                "constraints": [models.UniqueConstraint(fields=("channel", "key"), name="one_notification_per_key")],
            },
        ),
    ]
