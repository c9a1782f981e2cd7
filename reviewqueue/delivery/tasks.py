import threading
import time

from django.conf import settings
from django.utils import timezone

from reviewqueue.celery import app, every
from reviewqueue.delivery import outbox, sending
from reviewqueue.delivery.models import Delivery

TURN_SECONDS = 5
_senders = threading.Semaphore(8)  # the worker's other threads stay free for questions and upkeep


@app.task
def deliver() -> None:
    if not _senders.acquire(blocking=False):
        return
    try:
        turn_ends = time.monotonic() + TURN_SECONDS
        while sending.send_next():
            if time.monotonic() > turn_ends:
                outbox.wake_sender()
                return
    finally:
        _senders.release()


@every(settings.SWEEP_SECONDS)
def sweep_outbox() -> None:
    due = Delivery.objects.filter(status=Delivery.Status.PENDING, due_at__lte=timezone.now())
    for _ in range(due[: sending.PER_HOST].count()):
        outbox.wake_sender()
