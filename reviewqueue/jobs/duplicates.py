"""The same source, or the same identity (an invoice's seller and number), as an earlier job of the workflow."""

import hashlib
import json
from typing import Any
from uuid import UUID

from guards import Finding
from reviewqueue.jobs.models import Identity, Job, SourceFile

FINDING = Finding("duplicate", None, "This looks like one that came in before.")


def earlier_job(job: Job, output: Any) -> UUID | None:
    """`output` fits the contract, or is None."""
    return _owner(job, _keys(job, output))


def register(job: Job, output: Any) -> UUID | None:
    """Take the job's keys, and give up those of an output it had before. Of two at once, the index picks the first."""
    if not (keys := _keys(job, output)):
        return None
    if job.attempt_id:
        job.identities.exclude(key__in=keys).delete()
    rows = [Identity(workflow_id=job.workflow_id, key=key, job=job) for key in keys]
    Identity.objects.bulk_create(rows, ignore_conflicts=True)
    return _owner(job, keys)


def _owner(job: Job, keys: list[str]) -> UUID | None:
    others = Identity.objects.filter(workflow_id=job.workflow_id, key__in=keys).exclude(job=job)
    return others.values_list("job_id", flat=True).first()


def _keys(job: Job, output: Any) -> list[str]:
    identities = job.workflow.recipe.identities
    if identities is None:
        return []
    if job.has_file:
        source = SourceFile.objects.values_list("digest", flat=True).get(job=job)
    else:
        source = json.dumps(job.input, sort_keys=True)
    keys = [source, *(identities(output) if output else ())]
    # Samples never make a real job a duplicate. Sorted, so that two transactions cannot deadlock.
    return sorted({hashlib.sha256(f"{job.is_sample} {key}".encode()).hexdigest() for key in keys})
