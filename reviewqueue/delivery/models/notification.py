from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from reviewqueue.workflows.models import Workflow


class Topic(models.TextChoices):
    WAITING = "waiting", "Items waiting"
    URGENT = "urgent", "Urgent items"
    OVERDUE = "overdue", "Overdue items"
    RESULTS = "results", "Notable results"
    DRIFT = "drift", "Drift alerts"


class Channel(models.Model):
    """Somewhere that people are told: a chat room, a mailbox, a phone."""

    name = models.CharField(max_length=120)
    url = models.CharField(max_length=2000)  # Apprise's. A secret: no page or log shows it
    service = models.CharField(max_length=120)
    workflow = models.ForeignKey(Workflow, null=True, blank=True, on_delete=models.CASCADE, related_name="channels")
    topics = ArrayField(models.CharField(max_length=10, choices=Topic.choices))
    resting_until = models.DateTimeField(default=timezone.now)  # a sender's lease, or the wait before a retry
    failures = models.PositiveIntegerField(default=0)  # in a row

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def topic_labels(self) -> list[str]:
        return [Topic(topic).label for topic in self.topics]


class Notification(models.Model):
    """One piece of news for one channel. Once finished it loses its text, and stays so that its key is not reused."""

    channel = models.ForeignKey(Channel, on_delete=models.CASCADE, related_name="notifications", db_index=False)
    key = models.CharField(max_length=64)
    topic = models.CharField(max_length=10, choices=Topic.choices)
    workflow = models.ForeignKey(Workflow, null=True, on_delete=models.CASCADE, related_name="+", db_index=False)
    job_id = models.UUIDField(null=True, db_index=True)
    title = models.TextField(blank=True)
    body = models.TextField(blank=True)
    link = models.TextField(blank=True)
    pending = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["channel", "key"], name="one_notification_per_key")]
        indexes = [
            models.Index(fields=["channel", "topic"], condition=Q(pending=True), name="notification_pending"),
            models.Index(fields=["channel", "sent_at"], name="notification_sent"),
        ]

    def __str__(self) -> str:
        return self.title or self.key
