import threading
import time
from collections.abc import Iterator

from django.conf import settings

from reviewqueue.celery import app, every
from reviewqueue.jobs import leases, revival
from reviewqueue.jobs.work import process

# Workflows take turns, so a backlog in one holds up no other. Within a turn Ollama keeps the prompt's prefix cached.
TURN_SECONDS = {"quick": 1, "slow": 10}
_workers = threading.Semaphore(3)  # the worker's other threads stay free for callbacks and upkeep
_reviving = threading.Lock()


@app.task(time_limit=leases.LONGEST_JOB_SECONDS)
def work(lane: str) -> None:
    if not _workers.acquire(blocking=False):
        return
    try:
        more = [_take_turn(id, lane) for id in _one_round(lane)]
    finally:
        _workers.release()
    if any(more):
        leases.wake_workers(lane)


def _one_round(lane: str) -> Iterator[int]:
    """Looks again after each turn, so that work which came meanwhile does not wait through a backlog's next turn."""
    served: list[int] = []
    while id := leases.workflows_with_work(lane).exclude(id__in=served).values_list("id", flat=True).first():
        served.append(id)
        yield id


def _take_turn(workflow_id: int, lane: str) -> bool:
    """Whether there may be more to do."""
    turn_ends, worked = time.monotonic() + TURN_SECONDS[lane], False
    while time.monotonic() < turn_ends and (job := leases.claim(workflow_id, lane)):
        process(job)
        worked = True
    return worked


@every(settings.SWEEP_SECONDS)
def sweep_jobs() -> None:
    leases.take_back_lapsed()
    for lane in leases.LANES:
        if leases.workflows_with_work(lane).exists():
            leases.wake_workers(lane)


@every(settings.SWEEP_SECONDS * 3)
def revive_jobs() -> None:
    if _reviving.acquire(blocking=False):  # a hanging Ollama may hold one thread, not one more each tick
        try:
            revival.revive_untouched()
        finally:
            _reviving.release()
