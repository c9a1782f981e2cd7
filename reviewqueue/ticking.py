"""A worker that includes this module runs the scheduler in a thread. Celery's own `--beat` costs a process."""

import logging
import os
import threading
from typing import Any

from celery import Celery, beat, signals

logger = logging.getLogger(__name__)


@signals.worker_ready.connect
def start(sender: Any, **_: Any) -> None:
    threading.Thread(target=_tick, args=[sender.app], daemon=True).start()


def _tick(app: Celery) -> None:
    try:
        beat.Service(app, scheduler_cls=app.conf.beat_scheduler).start()
    except Exception:
        logger.exception("The scheduler failed. This worker ends, so that both are started again.")
        os._exit(1)
