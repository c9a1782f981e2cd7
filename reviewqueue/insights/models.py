from django.db import models
from django.db.models import Q
from django.utils import timezone

from reviewqueue.fields import OrderedJSONField
from reviewqueue.jobs.models import Job
from reviewqueue.workflows.models import Version


class Uncounted(models.Model):
    """An attempt or a decision that no tally has yet. A trigger adds the row, in the transaction that made either."""

    attempt_id = models.BigIntegerField(null=True)
    event_id = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return f"attempt {self.attempt_id}" if self.attempt_id else f"event {self.event_id}"


class Tally(models.Model):
    """One version's totals for one day of the installation's time zone. Only `tally.rollup` writes them."""

    version = models.ForeignKey(Version, on_delete=models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    counts = OrderedJSONField(default=dict)  # by measure and key, as in `tally.measures`
    # By mismatch or new key: how many of the day's jobs came `after` which it first showed, and `examples`,
    # the ids of findings by a checksum of their raw value. The values stay with the jobs, and are erased with them.
    sightings = OrderedJSONField(default=dict)
    has_mismatch = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "version"], name="one_tally_per_day")]
        indexes = [models.Index(fields=["version"], condition=Q(has_mismatch=True), name="tally_mismatch")]

    def __str__(self) -> str:
        return f"{self.version} on {self.day}"


class Alert(models.Model):
    """Something that has been reported. It is written with its notification, so neither is lost or doubled."""

    key = models.TextField(primary_key=True)
    first_mismatch_of = models.OneToOneField(Version, null=True, on_delete=models.CASCADE, related_name="alert")
    digest_until = models.DateTimeField(null=True, unique=True)

    def __str__(self) -> str:
        return self.key


class ShadowRun(models.Model):
    """A draft tried on the inputs of real jobs. Nothing of it is delivered."""

    version = models.OneToOneField(Version, on_delete=models.CASCADE, related_name="shadow_run")
    live_inputs = models.BooleanField(default=False)  # those that come in from now on, not past ones
    size = models.PositiveIntegerField()
    trouble = models.TextField(blank=True)  # why it is waiting
    due_at = models.DateTimeField(default=timezone.now)  # of the next step; while one runs, when it is given up
    created_by = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"shadow run of {self.version}"


class ShadowResult(models.Model):
    """What the draft made of one job's input. With no verdict, it is still to be run."""

    run = models.ForeignKey(ShadowRun, on_delete=models.CASCADE, related_name="results", db_index=False)
    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="+")
    tries = models.PositiveSmallIntegerField(default=0)  # starts that never finished
    verdict = models.CharField(max_length=4, blank=True)
    output = OrderedJSONField(null=True)
    why = models.TextField(blank=True)
    seconds = models.FloatField(default=0)
    prompt_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "job"], name="one_shadow_result_per_job")]

    def __str__(self) -> str:
        return self.verdict or "waiting"
