"""Sending a job, or an output to check."""

import threading
import time

from django.db import connection
from django.http import HttpRequest, JsonResponse
from ninja import HeaderEx, P, QueryEx, Router

from reviewqueue.jobs.api import schemas
from reviewqueue.jobs.api.auth import WorkflowAuth, workflow_of
from reviewqueue.jobs.api.bodies import read_submission
from reviewqueue.jobs.intake import submit
from reviewqueue.jobs.models import Job, Status
from reviewqueue.jobs.public import describe_all
from reviewqueue.jobs.work import process

MAX_WAIT_SECONDS = 600
CHECK_WAIT_SECONDS = 30
UNFINISHED = (Status.QUEUED, Status.RUNNING)
_waiters = threading.Semaphore(48)  # each holds a thread of the web server; the rest are for pages

router = Router(tags=["jobs"], auth=WorkflowAuth())
Key = HeaderEx[str, P(alias="Idempotency-Key", description="A repeat with this key returns the first job.")]
Wait = QueryEx[float, P(ge=0, le=MAX_WAIT_SECONDS, description="Seconds to wait for the verdict.")]


@router.post(
    "/workflows/{slug:slug}/jobs",
    response={200: schemas.Job, 202: schemas.Job, **schemas.BODY_PROBLEMS},
    openapi_extra=schemas.submission_docs(),
)
def create_job(request: HttpRequest, slug: str, wait: Wait = 0, key: Key = "") -> JsonResponse:
    """Answers 202 once the job is stored. With `wait`, 200 as soon as it is approved or needs review."""
    job, _ = submit(workflow_of(request), read_submission(request, is_check=False, idempotency_key=key))
    return _answer(job, wait)


@router.post(
    "/workflows/{slug:slug}/checks",
    response={200: schemas.Job, 202: schemas.Job, **schemas.BODY_PROBLEMS},
    openapi_extra=schemas.submission_docs("output"),
)
def create_check(request: HttpRequest, slug: str, key: Key = "") -> JsonResponse:
    """Judges the `output` of your own model, an object or its raw text. A held one is queued for review."""
    job, is_new = submit(workflow_of(request), read_submission(request, is_check=True, idempotency_key=key))
    if is_new and job.status == Status.RUNNING:
        process(job)
    return _answer(job, CHECK_WAIT_SECONDS)


def _answer(job: Job, wait: float) -> JsonResponse:
    if wait and job.status in UNFINISHED:
        _wait_for(job, wait)
    status = 200 if wait and job.status not in UNFINISHED else 202
    return JsonResponse(describe_all([job])[0], status=status, headers={"Location": f"/api/v1/jobs/{job.id}"})


def _wait_for(job: Job, seconds: float) -> None:
    if not _waiters.acquire(blocking=False):
        return
    try:
        started = time.monotonic()
        unfinished = Job.objects.filter(id=job.id, status__in=UNFINISHED)
        while (waited := time.monotonic() - started) < seconds and unfinished.exists():
            connection.close_if_unusable_or_obsolete()  # back to the pool
            time.sleep(min(0.01 + waited / 10, 0.5))
        job.refresh_from_db()
    finally:
        _waiters.release()
