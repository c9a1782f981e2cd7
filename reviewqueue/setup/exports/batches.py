"""Numbered batches. A job is due when it differs from its last entry in any batch.

No clock or sequence is involved, so a decision that commits late simply lands in the next batch.
"""

from typing import Any

from django.db import connection, transaction
from django.db.models import Count, Max
from django.dispatch import receiver

from reviewqueue.jobs import signals
from reviewqueue.jobs.models import Job
from reviewqueue.setup.exports.records import fields_in
from reviewqueue.setup.models import Batch, BatchEntry
from reviewqueue.workflows.models import Workflow
from reviewqueue.workflows.versions import lock

_DUE = """
    SELECT job.id, job.revision, job.decided_at, job.decided_by, job.headline, job.metadata,
           CASE WHEN job.status = 'approved' THEN job.output END AS output,
           CASE WHEN job.status = 'approved' THEN job.origins END AS origins,
           CASE WHEN job.status = 'rejected' THEN 'withdrawn'
                WHEN booked.id IS NULL THEN 'new' ELSE 'corrected' END AS change,
           booked.number AS replaces_batch
    FROM jobs_job AS job
    LEFT JOIN LATERAL (
        SELECT * FROM (
            SELECT entry.id, entry.change, entry.output, batch.number
            FROM setup_batchentry AS entry JOIN setup_batch AS batch ON batch.id = entry.batch_id
            WHERE job.revision > 1 AND entry.job_id = job.id ORDER BY entry.revision DESC LIMIT 1) AS last
        WHERE change <> 'withdrawn') AS booked ON true
    WHERE job.workflow_id = %(workflow)s AND job.status IN ('approved', 'rejected') AND NOT job.is_sample
      AND NOT EXISTS (SELECT FROM setup_batchentry WHERE job_id = job.id AND revision = job.revision)
      AND CASE WHEN booked.id IS NULL THEN job.status = 'approved'
               ELSE job.status = 'rejected' OR job.output::jsonb IS DISTINCT FROM booked.output::jsonb END
"""
_FILL = f"""
    INSERT INTO setup_batchentry (
        batch_id, job_id, revision, decided_at, decided_by, headline, metadata, output, origins, change, replaces_batch)
    SELECT %(batch)s, * FROM ({_DUE}) AS due
"""


def count_due(workflow: Workflow) -> dict[str, int]:
    with connection.cursor() as cursor:
        query = f"SELECT change, count(*) FROM ({_DUE}) AS due GROUP BY change ORDER BY 2 DESC"
        cursor.execute(query, {"workflow": workflow.id})
        return dict(cursor.fetchall())


@transaction.atomic
def make_batch(workflow: Workflow, *, actor: str) -> Batch | None:
    """None if nothing is due."""
    lock(workflow)
    number = (workflow.batches.aggregate(last=Max("number"))["last"] or 0) + 1
    batch = workflow.batches.create(number=number, created_by=actor)
    with connection.cursor() as cursor:
        cursor.execute(_FILL, {"workflow": workflow.id, "batch": batch.id})
    batch.counts = dict(batch.entries.values_list("change").annotate(count=Count("*")).order_by("-count"))
    if not batch.counts:
        batch.delete()
        return None
    batch.fields = fields_in(workflow, batch.entries.all())
    batch.save()
    return batch


@receiver(signals.erased)
def erase_entries(job: Job, whole: bool, **_: Any) -> None:
    """The one thing that changes a batch. Retention keeps results, and so it keeps batches as they are."""
    if whole:
        lock(job.workflow)  # a batch that is being made may hold a copy, too
        BatchEntry.objects.filter(job_id=job.id).update(headline="", output=None, origins=None, metadata=None)
