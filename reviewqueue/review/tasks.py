import time

from django.conf import settings

from reviewqueue.celery import every
from reviewqueue.review import pending

TURN_SECONDS = 5


@every(settings.SWEEP_SECONDS)
def settle_decisions() -> None:
    """Also woken at the end of each undo window. A large batch is done in turns, so that other upkeep goes on."""
    turn_ends = time.monotonic() + TURN_SECONDS
    while pending.settle_next():
        if time.monotonic() > turn_ends:
            pending.wake_settler()
            return
