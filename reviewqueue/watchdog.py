"""Ends a worker that has stopped consuming, so that its supervisor starts a new one.

After a Redis restart a Celery worker can look alive, and answer pings, while it takes nothing from its queues.
"""

import logging
import os
import threading
import time
from typing import Any

import redis
from celery import signals
from celery.worker import state
from django.conf import settings

from reviewqueue.celery import redis_at

logger = logging.getLogger(__name__)
LOOKS = 8  # in a row, one a sweep: more than Celery's longest pause between tries to reconnect


@signals.worker_ready.connect
def start(sender: Any, **_: Any) -> None:
    queues = list(sender.app.amqp.queues.consume_from)
    threading.Thread(target=_watch, args=[queues, sender.controller.concurrency], daemon=True).start()


def _watch(queues: list[str], concurrency: int) -> None:
    ignored = 0
    while ignored < LOOKS:
        started = state.all_total_count[0]
        time.sleep(settings.SWEEP_SECONDS)
        has_room = len(state.active_requests) < concurrency and state.all_total_count[0] == started
        ignored = ignored + 1 if has_room and _has_messages(queues) and not _is_stopping() else 0
    logger.error("This worker has stopped taking work from Redis, and ends itself.")
    os._exit(1)  # a clean shutdown would wait on the very loop that is stuck


def _is_stopping() -> bool:
    return state.should_stop is not None or state.should_terminate is not None


def _has_messages(queues: list[str]) -> bool:
    try:
        return bool(redis_at(settings.REDIS_URL).exists(*queues))
    except redis.RedisError:
        return False
