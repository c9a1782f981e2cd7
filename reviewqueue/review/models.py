from django.contrib.auth.models import User
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from reviewqueue.fields import OrderedJSONField
from reviewqueue.jobs.models import Job


class Claim(models.Model):
    """Who has an item open. The page renews the lease, so a closed laptop frees the item."""

    job = models.OneToOneField(Job, primary_key=True, on_delete=models.CASCADE, related_name="claim")
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"claim until {self.expires_at}"


class Action(models.TextChoices):
    APPROVE = "approve", "Approved"
    REJECT = "reject", "Rejected"
    RERUN = "rerun", "Sent to run again"


class Pending(models.Model):
    """A decision in its undo window. Until `due_at`, nothing else in the system knows of it."""

    job = models.OneToOneField(Job, primary_key=True, on_delete=models.CASCADE, related_name="pending")
    stamp = models.PositiveIntegerField()  # the job as it was seen
    actor = models.CharField(max_length=150)
    action = models.CharField(max_length=8, choices=Action.choices)
    proposal = OrderedJSONField(null=True)
    typed = OrderedJSONField(default=dict)  # the form's texts, to give back after an undo
    reason = models.TextField(blank=True)
    remember = models.BooleanField(default=False)
    posted = models.BooleanField(default=False)
    in_bulk = models.BooleanField(default=False)
    batch = models.UUIDField(db_index=True)  # what one undo takes back
    due_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.action} at {self.due_at}"


class SearchEntry(models.Model):
    """A job's words. They are kept apart, so that moving a job does not index them again."""

    job = models.OneToOneField(Job, primary_key=True, on_delete=models.CASCADE, related_name="search")
    terms = ArrayField(models.TextField())

    class Meta:
        # Every search reads the whole list of entries that wait to be indexed, so it is kept short (in kB).
        indexes = [GinIndex(fields=["terms"], gin_pending_list_limit=256, name="search_terms")]

    def __str__(self) -> str:
        return f"{len(self.terms)} terms"
