from django.contrib.auth.models import User
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.utils import timezone

from guards import Guard
from reviewqueue.fields import OrderedJSONField, time_ordered_id
from reviewqueue.workflows.models import Version, Workflow
from reviewqueue.workflows.versions import compiled


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    NEEDS_REVIEW = "needs_review"
    APPROVED = "approved"
    REJECTED = "rejected"


class Tray(models.TextChoices):
    """Where a job waits for a person. An approved job can wait too: as a fallback, for an audit, or to be posted."""

    NONE = ""
    QUARANTINED = "quarantined"
    DRAFTS = "drafts"
    FALLBACK = "fallback"
    AUDIT = "audit"
    UNPOSTED = "unposted"


# A query must state or imply these conditions to be served by the partial indexes below.
IN_A_TRAY = ~Q(tray="")
DONE = Q(tray="", decided_at__isnull=False)
HAS_REASONS = ~Q(reasons=[])
TRAY_ORDER = ("-urgent", "created_at", "id")


class Job(models.Model):
    id = models.UUIDField(primary_key=True, default=time_ordered_id)
    workflow = models.ForeignKey(Workflow, on_delete=models.PROTECT, related_name="jobs", db_index=False)
    version = models.ForeignKey(Version, on_delete=models.PROTECT, related_name="+", db_index=False)
    status = models.CharField(max_length=12, choices=Status.choices, default=Status.QUEUED)
    revision = models.PositiveIntegerField(default=1)
    stamp = models.PositiveIntegerField(default=0)  # counts moves, so that a stale worker or form changes nothing

    # What was sent.
    input = OrderedJSONField()
    metadata = OrderedJSONField(null=True)
    callback_url = models.CharField(max_length=2000, blank=True)
    has_file = models.BooleanField(default=False)
    is_check = models.BooleanField(default=False)
    given_output = OrderedJSONField(null=True)  # of a check: what the caller's model wrote
    related = ArrayField(models.UUIDField(), default=list)  # jobs from the same e-mail or split file
    idempotency_key = models.CharField(max_length=255, blank=True)
    request_digest = models.CharField(max_length=64, blank=True)
    is_sample = models.BooleanField(default=False)

    # The work.
    lane = models.CharField(max_length=8)
    due_at = models.DateTimeField(default=timezone.now)  # queued: when it may start; running: when its lease ends
    tries = models.PositiveSmallIntegerField(default=0)  # starts that never finished
    reruns = models.PositiveIntegerField(default=0)
    model_down_since = models.DateTimeField(null=True)

    # The outcome. `output` is the proposal and, after an approval, the result.
    attempt = models.ForeignKey(
        "Attempt", null=True, on_delete=models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    output = OrderedJSONField(null=True)
    origins = OrderedJSONField(default=dict)
    duplicate_of = models.UUIDField(null=True)

    # What the queue lists and filters by.
    tray = models.CharField(max_length=12, choices=Tray.choices, blank=True)
    headline = models.CharField(max_length=200, blank=True)
    why = models.CharField(max_length=300, blank=True)  # the first finding's message
    reasons = ArrayField(models.CharField(max_length=60), default=list)  # guards that doubted it or saw drift
    origin = models.CharField(max_length=10, blank=True)  # the most notable of `origins`
    urgent = models.BooleanField(default=False)
    touched = models.BooleanField(default=False)  # a person has opened it, so it is never run again unasked
    assignee = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+", db_index=False)
    decided_by = models.CharField(max_length=150, blank=True)  # empty if the guards passed it
    reject_reason = models.TextField(blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    overdue_at = models.DateTimeField(null=True)
    decided_at = models.DateTimeField(null=True)
    erased_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["workflow", "idempotency_key"], condition=~Q(idempotency_key=""), name="one_job_per_key"
            ),
            models.CheckConstraint(condition=Q(status__in=Status.values), name="known_status"),
            models.CheckConstraint(condition=~Q(status="needs_review", tray=""), name="held_jobs_have_a_tray"),
        ]
        indexes = [
            models.Index(fields=["workflow", "lane", "due_at"], condition=Q(status="queued"), name="job_due"),
            models.Index(fields=["due_at"], condition=Q(status="running"), name="job_leases"),
            models.Index(fields=["workflow", "updated_at", "id"], name="job_updates"),
            models.Index(
                fields=["created_at"],
                condition=Q(status="needs_review", touched=False, model_down_since__isnull=False),
                name="job_awaits_model",
            ),
            models.Index(fields=["decided_at"], condition=DONE & Q(erased_at=None), name="job_retention"),
            # The queue's lists: each across all workflows, and within one.
            models.Index(fields=["tray", *TRAY_ORDER], condition=IN_A_TRAY, name="job_tray"),
            models.Index(
                fields=["workflow", "tray", *TRAY_ORDER],
                include=["status"],
                condition=IN_A_TRAY,
                name="job_workflow_tray",
            ),
            models.Index(fields=["decided_at", "id"], condition=DONE, name="job_done"),
            models.Index(fields=["workflow", "decided_at", "id"], condition=DONE, name="job_workflow_done"),
            models.Index(fields=["created_at", "id"], name="job_arrival"),
            models.Index(fields=["workflow", "created_at", "id"], name="job_workflow_arrival"),
            # Its filters, for when few rows match.
            GinIndex(fields=["reasons"], condition=HAS_REASONS, fastupdate=False, name="job_reasons"),
            models.Index(fields=["origin", "tray", "workflow"], condition=~Q(origin=""), name="job_origin"),
            models.Index(fields=["assignee", "tray"], condition=Q(assignee__isnull=False), name="job_assignee"),
            models.Index(fields=["created_at"], condition=Q(status="rejected"), name="job_rejected"),
            models.Index(fields=["tray", "overdue_at"], condition=IN_A_TRAY, name="job_overdue"),
        ]

    def __str__(self) -> str:
        return self.headline or str(self.id)

    @property
    def guard(self) -> Guard:
        return compiled(self.version_id).guard

    @property
    def version_number(self) -> int:
        return compiled(self.version_id).number

    @property
    def is_decided(self) -> bool:
        return self.status in (Status.APPROVED, Status.REJECTED)
