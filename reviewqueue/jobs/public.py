"""A job as callers see it, in the API and in callbacks."""

from collections.abc import Iterable
from typing import Any

from reviewqueue.delivery import outbox
from reviewqueue.jobs.models import Finding, Job, Status

FINDING_FIELDS = ("guard", "field", "severity", "message", "spans")


def describe(job: Job, findings: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """`result` is null until the job is approved, so that a careless caller cannot act on a held value."""
    return {
        "id": str(job.id),
        "status": str(job.status),
        "workflow": job.workflow.slug,
        "workflow_version": job.version_number,
        "revision": job.revision,
        "result": job.output if job.status == Status.APPROVED else None,
        "origins": job.origins,
        "findings": [{name: finding[name] for name in FINDING_FIELDS} for finding in findings],
        "metadata": job.metadata,
        "reviewed": bool(job.decided_by),
        "reject_reason": job.reject_reason or None,
        "duplicate_of": job.duplicate_of and str(job.duplicate_of),
        "related": [str(other) for other in job.related],
        "created_at": job.created_at.isoformat().replace("+00:00", "Z"),
        "updated_at": job.updated_at.isoformat().replace("+00:00", "Z"),
    }


def describe_all(jobs: list[Job]) -> list[dict[str, Any]]:
    findings: dict[int | None, list[Any]] = {job.attempt_id: [] for job in jobs}
    if attempts := [id for id in findings if id]:
        for finding in Finding.objects.filter(attempt_id__in=attempts).values("attempt_id", *FINDING_FIELDS):
            findings[finding["attempt_id"]].append(finding)
    return [describe(job, findings[job.attempt_id]) for job in jobs]


def publish(job: Job) -> None:
    """Put the decided job's current revision in the outbox."""
    if urls := outbox.receivers(job.workflow, job.callback_url, job.revision):
        outbox.add(job.workflow, urls, describe_all([job])[0])
