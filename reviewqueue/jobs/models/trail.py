from django.db import models
from django.db.models import Q
from django.utils import timezone

from guards.findings import CONTRACT_MISMATCHES, NEW_KEY
from reviewqueue.fields import OrderedJSONField
from reviewqueue.jobs.models.job import Job
from reviewqueue.workflows.models import Version


class Attempt(models.Model):
    """One run of a job. Judging `raw_output` in `context` again gives `verdict`, with no model."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="attempts")
    version = models.ForeignKey(Version, on_delete=models.PROTECT, related_name="+", db_index=False)
    calls = OrderedJSONField(default=list)  # each `llm.client.Call`: prompt, raw text, model, tokens, time
    raw_output = OrderedJSONField(null=True)
    context = OrderedJSONField(default=dict)
    output = OrderedJSONField(null=True)
    origins = OrderedJSONField(default=dict)
    verdict = models.CharField(max_length=4)
    fallback = models.BooleanField(default=False)
    model = models.CharField(max_length=200, blank=True)
    digest = models.CharField(max_length=64, blank=True)
    prompt_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["created_at"], name="attempt_time")]

    def __str__(self) -> str:
        return f"attempt {self.id}: {self.verdict}"


class Finding(models.Model):
    attempt = models.ForeignKey(Attempt, on_delete=models.CASCADE, related_name="findings")
    guard = models.CharField(max_length=60)
    field = models.TextField(null=True)  # noqa: DJ001 - null, as in the API, for the whole output
    severity = models.CharField(max_length=8)
    message = models.TextField()
    spans = OrderedJSONField(default=list)
    value = models.TextField(null=True)  # noqa: DJ001
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(
                fields=["created_at"], condition=Q(guard__in=[*CONTRACT_MISMATCHES, NEW_KEY]), name="finding_drift"
            )
        ]

    def __str__(self) -> str:
        return self.message


class Event(models.Model):
    """What happened to a job after it came in. A trigger refuses every change but erasing `data`."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="events")
    type = models.CharField(max_length=30)
    actor = models.CharField(max_length=150, blank=True)
    data = OrderedJSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.type
