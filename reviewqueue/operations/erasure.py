"""Removing content for good. That a job existed, and who decided what when, always stays."""

import contextlib
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from reviewqueue.delivery.models import Delivery
from reviewqueue.jobs import signals
from reviewqueue.jobs.models import Finding, Job, SourceFile, Status, Tray
from reviewqueue.jobs.states import Stale, move, record
from reviewqueue.workflows.kinds import Lesson
from reviewqueue.workflows.lessons import keep_lessons

BATCH = 500


def purge_old_sources() -> None:
    """Results and lessons stay. A job that still waits for a decision or a receiver is left alone."""
    if not settings.RETENTION_DAYS:
        return
    undelivered = Delivery.objects.filter(job_id=OuterRef("id")).exclude(status=Delivery.Status.DELIVERED)
    before = timezone.now() - timedelta(days=settings.RETENTION_DAYS)
    old = Job.objects.filter(~Exists(undelivered), decided_at__lt=before, erased_at=None)
    old = old.only("status", "stamp", "workflow", "updated_at")
    # An audit or a fallback has gone out already, and may never be looked at. A query each, for the indexes' sake.
    for job in [job for tray in (Tray.NONE, Tray.AUDIT, Tray.FALLBACK) for job in old.filter(tray=tray)[:BATCH]]:
        with contextlib.suppress(Stale), transaction.atomic():
            _remove_source(job, updated_at=job.updated_at)  # its result is as it was, so callers see no change
            record(job, "purged")
            signals.erased.send(Job, job=job, whole=False)


@transaction.atomic
def erase(job: Job, *, actor: str) -> None:
    """The source, the result, callbacks not yet sent, and what the job taught. Raises Stale unless it is decided."""
    _remove_source(job, output=None, metadata=None, reject_reason="", callback_url="", origins={})
    unsent = Delivery.objects.filter(job_id=job.id, status=Delivery.Status.PENDING)
    unsent.update(status=Delivery.Status.FAILED, last_answer="The job was erased.", finished_at=timezone.now())
    taught = job.workflow.lessons.filter(job_id=job.id)
    keep_lessons(
        job.workflow, [Lesson(key, None) for key in taught.filter(retired_at=None).values_list("key", flat=True)]
    )
    taught.delete()
    record(job, "erased", actor)
    signals.erased.send(Job, job=job, whole=True)


def _remove_source(job: Job, **columns: object) -> None:
    if not job.is_decided:
        raise Stale("Approve or reject it first.")
    emptied = {"given_output": None, "has_file": False, "headline": "", "why": "", "tray": Tray.NONE}
    move(job, Status(job.status), erased_at=timezone.now(), input={}, **emptied, **columns)
    SourceFile.objects.filter(job=job).delete()
    job.attempts.update(calls=[], raw_output=None, context={}, output=None, origins={})
    Finding.objects.filter(attempt__job=job).update(message="(erased)", value=None, spans=[])
    job.events.update(data={})
    Delivery.objects.filter(job_id=job.id).update(body="")
