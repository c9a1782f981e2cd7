"""The one state machine. Every change of status but a worker's claim (`leases.claim`) is a `move`."""

from typing import Any

from django.utils import timezone

from reviewqueue.jobs.models import Event, Job, Status

_DECIDED = {Status.APPROVED, Status.REJECTED}
MOVES: dict[str, set[Status]] = {
    Status.QUEUED: {Status.RUNNING},
    Status.RUNNING: {Status.APPROVED, Status.NEEDS_REVIEW, Status.QUEUED},
    Status.NEEDS_REVIEW: {*_DECIDED, Status.QUEUED},
    Status.APPROVED: _DECIDED,
    Status.REJECTED: _DECIDED,
}


class Stale(Exception):
    """The job is no longer as the caller saw it."""


def move(job: Job, status: Status, **changes: Any) -> None:
    """A conditional UPDATE: of two who read the same job, only the first can move it."""
    if status not in MOVES[job.status]:
        raise Stale(f"A job that is {job.status} cannot become {status}.")
    changes = {"updated_at": timezone.now(), **changes, "status": status, "stamp": job.stamp + 1}
    if not Job.objects.filter(id=job.id, stamp=job.stamp).update(**changes):
        raise Stale("The job has changed meanwhile.")
    for name, value in changes.items():
        setattr(job, name, value)


def record(job: Job, type: str, actor: str = "", **data: Any) -> Event:
    return Event.objects.create(job=job, type=type, actor=actor, data=data)
