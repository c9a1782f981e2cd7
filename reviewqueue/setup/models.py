from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from reviewqueue.fields import OrderedJSONField
from reviewqueue.workflows.models import Workflow


class Batch(models.Model):
    """What was new, corrected or withdrawn since the workflow's batch before."""

    workflow = models.ForeignKey(Workflow, on_delete=models.PROTECT, related_name="batches", db_index=False)
    number = models.PositiveIntegerField()
    fields = ArrayField(models.TextField(), default=list)  # of the results: the columns of its CSV file
    counts = OrderedJSONField(default=dict)  # by change
    created_by = models.CharField(max_length=150)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workflow", "number"], name="one_batch_per_number")]

    def __str__(self) -> str:
        return f"batch {self.number}"


class BatchEntry(models.Model):
    """A copy of one revision of a job, so that a later correction leaves the batch as it was."""

    batch = models.ForeignKey(Batch, on_delete=models.CASCADE, related_name="entries", db_index=False)
    job_id = models.UUIDField()
    revision = models.PositiveIntegerField()
    change = models.CharField(max_length=10)  # new, corrected or withdrawn
    replaces_batch = models.PositiveIntegerField(null=True)
    decided_at = models.DateTimeField()
    decided_by = models.CharField(max_length=150, blank=True)
    headline = models.CharField(max_length=200, blank=True)
    output = OrderedJSONField(null=True)
    origins = OrderedJSONField(null=True)
    metadata = OrderedJSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job_id", "revision"], name="a_revision_is_exported_once")]
        indexes = [models.Index(fields=["batch", "job_id"], name="batch_entries")]

    def __str__(self) -> str:
        return f"{self.change}: {self.job_id}"
