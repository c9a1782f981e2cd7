import threading
from typing import Any

from celery.signals import worker_ready

from reviewqueue.celery import every
from reviewqueue.operations import erasure, pulses


@worker_ready.connect
def start_pulse(sender: Any, **kwargs: Any) -> None:
    queues = sorted(sender.app.amqp.queues.consume_from)
    threading.Thread(target=pulses.beat_forever, args=[sender.hostname, queues], daemon=True).start()


@every(2)  # the first tick comes one interval after a start, and until then the pages say that all has stopped
def note_scheduler() -> None:
    pulses.note_scheduler()


@every(60)
def purge_old_sources() -> None:
    erasure.purge_old_sources()
