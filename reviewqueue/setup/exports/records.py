"""Reading results, and a batch's entries, as plain records."""

from collections.abc import Iterator
from datetime import UTC
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from reviewqueue.jobs.models import Job, Status
from reviewqueue.setup.models import Batch
from reviewqueue.workflows.kinds import Json
from reviewqueue.workflows.models import Workflow
from reviewqueue.workflows.versions import compiled

CHUNK = 1000
MAX_FIELDS = 200  # results with more keys than this get a single column
RESULT_COLUMNS = ("id", "revision", "decided_at", "decided_by", "headline", "erased")
BATCH_COLUMNS = ("batch", "change", "replaces_batch", *RESULT_COLUMNS)
_SHARED = ("revision", "decided_at", "decided_by", "headline", "output", "origins", "metadata")


def results_of(workflow: Workflow) -> QuerySet[Job]:
    return workflow.jobs.filter(status=Status.APPROVED, is_sample=False)


def result_records(jobs: QuerySet[Job]) -> Iterator[Json]:
    return (_record(row.pop("id"), row) for row in _in_chunks(jobs.values("id", *_SHARED), "id"))


def batch_records(batch: Batch) -> Iterator[Json]:
    for row in _in_chunks(batch.entries.values("job_id", "change", "replaces_batch", *_SHARED), "job_id"):
        marks = {"batch": batch.number, "change": row["change"], "replaces_batch": row["replaces_batch"]}
        yield marks | _record(row["job_id"], row)


def fields_in(workflow: Workflow, rows: QuerySet[Any]) -> list[str]:
    """The keys of the rows' results: those of the live contract in its order, then any others."""
    guard = compiled(workflow.live_id).guard
    outputs, parameters = rows.values("output").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT DISTINCT json_object_keys(output) FROM ({outputs}) AS results"
            " WHERE json_typeof(output) = 'object' LIMIT %s",
            [*parameters, MAX_FIELDS + 1],
        )
        found = sorted(key for (key,) in cursor.fetchall())
    fields = list(dict.fromkeys([*guard.kind.schema(guard.settings).get("properties", {}), *found]))
    return fields if len(fields) <= MAX_FIELDS else []


def _in_chunks(rows: QuerySet[Any, Json], key: str) -> Iterator[Json]:
    """A query per chunk and no cursor, so that a slow download holds no connection."""
    chunk = list(rows.order_by(key)[:CHUNK])
    while chunk:
        last = chunk[-1][key]
        connection.close_if_unusable_or_obsolete()
        yield from chunk
        chunk = list(rows.filter(**{f"{key}__gt": last}).order_by(key)[:CHUNK])


def _record(id: Any, row: Json) -> Json:
    return {
        "id": str(id),
        "revision": row["revision"],
        "decided_at": row["decided_at"].astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "decided_by": row["decided_by"] or None,
        "headline": row["headline"],
        "erased": row["output"] is None and row.get("change") != "withdrawn",
        "result": row["output"],
        "origins": row["origins"] or {},
        "metadata": row["metadata"],
    }
