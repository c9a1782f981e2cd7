"""Work is leased in PostgreSQL. A worker renews its lease while it lives; the sweep takes back what has lapsed."""

import contextlib
import threading
import time
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from reviewqueue.celery import wake
from reviewqueue.jobs.models import Job, Status
from reviewqueue.jobs.states import Stale, move, record
from reviewqueue.workflows.models import Workflow

LANES = ("quick", "slow")
LONGEST_JOB_SECONDS = 3600

_CLAIM = """
    UPDATE jobs_job
    SET status = 'running', due_at = %(lease_end)s, updated_at = %(now)s, tries = tries + 1, stamp = stamp + 1
    WHERE id = (
        SELECT id FROM jobs_job
        WHERE status = 'queued' AND workflow_id = %(workflow)s AND lane = %(lane)s AND due_at <= %(now)s
        ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING *
"""


def wake_workers(lane: str) -> None:
    wake("reviewqueue.jobs.tasks.work", lane, lane)


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def workflows_with_work(lane: str) -> QuerySet[Workflow]:
    due = Job.objects.filter(workflow=OuterRef("id"), status=Status.QUEUED, lane=lane, due_at__lte=timezone.now())
    return Workflow.objects.filter(Exists(due))


def claim(workflow_id: int, lane: str) -> Job | None:
    values = {"workflow": workflow_id, "lane": lane, "now": timezone.now(), "lease_end": lease_end()}
    return next(iter(Job.objects.raw(_CLAIM, values)), None)


@contextlib.contextmanager
def held(job: Job) -> Iterator[None]:
    """Keep the lease alive while the body runs."""
    done = threading.Event()
    mine = Job.objects.filter(id=job.id, stamp=job.stamp, status=Status.RUNNING)

    def renew() -> None:
        give_up = time.monotonic() + LONGEST_JOB_SECONDS
        while not done.wait(settings.LEASE_SECONDS / 4) and time.monotonic() < give_up:
            with contextlib.suppress(Error), contextlib.closing(connection):
                mine.update(due_at=lease_end())

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def take_back_lapsed() -> None:
    for job in Job.objects.filter(status=Status.RUNNING, due_at__lt=timezone.now()).only("status", "stamp"):
        with contextlib.suppress(Stale), transaction.atomic():
            move(job, Status.QUEUED)
            record(job, "worker_lost")
