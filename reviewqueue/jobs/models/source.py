from django.db import models

from reviewqueue.fields import OrderedJSONField
from reviewqueue.jobs.models.job import Job
from reviewqueue.workflows.models import Workflow


class SourceFile(models.Model):
    """A job's file. It lives in PostgreSQL, so that one backup holds everything."""

    job = models.OneToOneField(Job, primary_key=True, on_delete=models.CASCADE, related_name="file")
    name = models.CharField(max_length=255)
    media_type = models.CharField(max_length=100)
    digest = models.CharField(max_length=64)
    data = models.BinaryField()
    # What reading it gave, as in `documents.document`. `context` is null until then.
    context = OrderedJSONField(null=True)
    pages = OrderedJSONField(default=list)
    words = OrderedJSONField(default=list)

    def __str__(self) -> str:
        return self.name


class Identity(models.Model):
    """The first job to show a key owns it; any later one is a duplicate."""

    workflow = models.ForeignKey(Workflow, on_delete=models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=64)  # hashed, so that it can outlive the job's content
    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="identities")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workflow", "key"], name="one_owner_per_identity")]

    def __str__(self) -> str:
        return self.key
