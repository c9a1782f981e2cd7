"""Workers report that they are alive; the pages read from that whether processing has stopped."""

import contextlib
import time
from datetime import timedelta

import psycopg
from django.db import connection
from django.utils import timezone

from reviewqueue import config
from reviewqueue.jobs.leases import LANES
from reviewqueue.llm.client import ModelUnavailable
from reviewqueue.llm.install import has_model
from reviewqueue.operations.models import Pulse

SCHEDULER = "scheduler"
EVERY_SECONDS = 10
SILENT_AFTER = timedelta(seconds=45)
FORGET_AFTER = timedelta(days=1)
_SAVE = """
    INSERT INTO operations_pulse (name, queues, model_trouble, seen_at) VALUES (%s, %s, %s, %s)
    ON CONFLICT (name) DO UPDATE
    SET queues = excluded.queues, model_trouble = excluded.model_trouble, seen_at = excluded.seen_at
"""


def beat_forever(name: str, queues: list[str]) -> None:
    """In a worker's main process, which forks: so on a connection of its own, never one from the pool."""
    while True:
        trouble = model_trouble() if set(queues) & set(LANES) else ""
        with contextlib.suppress(psycopg.Error), psycopg.connect(**connection.get_connection_params()) as own:
            own.execute(_SAVE, [name, queues, trouble, timezone.now()])
        time.sleep(EVERY_SECONDS)


def note_scheduler() -> None:
    """A tick got here, so the scheduler, Redis and a worker all work."""
    now = timezone.now()
    Pulse.objects.update_or_create(name=SCHEDULER, defaults={"seen_at": now})
    Pulse.objects.filter(seen_at__lt=now - FORGET_AFTER).delete()


def model_trouble() -> str:
    try:
        missing = [name for name in (config.chat_model(), config.embedding_model()) if not has_model(name)]
    except ModelUnavailable as error:
        return str(error)[:300]
    return f"Not loaded yet: {', '.join(missing)}"[:300] if missing else ""


def alive() -> list[Pulse]:
    return list(Pulse.objects.filter(seen_at__gte=timezone.now() - SILENT_AFTER).order_by("name"))


def stoppage(pulses: list[Pulse]) -> str:
    """What a reviewer needs to know, or nothing if all is well."""
    served = {queue for pulse in pulses for queue in pulse.queues}
    if not served >= {*LANES, "deliver"} or not any(pulse.name == SCHEDULER for pulse in pulses):
        return "Processing has stopped. New items and your decisions are saved, and go on when it is back."
    thinking = [pulse for pulse in pulses if set(pulse.queues) & set(LANES)]
    if all(pulse.model_trouble for pulse in thinking):
        return "The model is not ready. Items that need it wait, or get a template."
    return ""
