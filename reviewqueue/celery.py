"""Celery only wakes workers. What is to be done, and when, is in PostgreSQL, so a lost message costs one sweep."""

import gc
import logging
import os
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import redis
from celery import Celery, Task, signals
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import close_old_connections, transaction
from kombu.exceptions import OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewqueue.settings")
logger = logging.getLogger(__name__)
ENOUGH_WAITING = 4

app = Celery("reviewqueue")
app.conf.update(
    broker_url=settings.REDIS_URL,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0},
    imports=["reviewqueue.watchdog"],
    # Or the whole pool of database connections is closed around each task; see `_return_connection`.
    CELERY_DB_REUSE_MAX=2**62,
    task_default_queue="upkeep",
    task_ignore_result=True,
    task_publish_retry=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # applies to none here; unset, it warns
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    beat_schedule={},
    beat_scheduler="celery.beat:Scheduler",  # it only ticks, so it needs no file to remember anything in
)
app.autodiscover_tasks()
# While Redis is down the workers say so. The scheduler would add three tracebacks for each tick that it loses.
logging.getLogger("celery.beat").addFilter(lambda line: not str(line.msg).startswith("Message Error"))
# Its advice to root names an option that the person who ran `up` does not have.
warnings.filterwarnings("ignore", "You're running the worker with superuser", SecurityWarning)


@signals.worker_before_create_process.connect
def _share_memory(**_: Any) -> None:
    """A collection in a forked process would copy every page that it looks at."""
    gc.freeze()


@signals.task_postrun.connect
def _return_connection(task: Task, **_: Any) -> None:
    if not task.request.is_eager:
        close_old_connections()


@cache
def redis_at(url: str) -> redis.Redis:
    return redis.Redis.from_url(url, socket_connect_timeout=1, socket_timeout=5)


def wake(task: str, queue: str, *args: Any, delay: float = 0) -> None:
    """Send once the transaction commits. With Redis down the work is still saved, and a sweep finds it."""

    def send() -> None:
        try:
            # All messages of another queue are alike, and those that still wait will find this work too.
            if queue == "upkeep" or redis_at(settings.REDIS_URL).llen(queue) < ENOUGH_WAITING:
                app.send_task(task, args, queue=queue, countdown=delay or None, ignore_result=True)
        except (OperationalError, redis.RedisError):
            logger.warning("Redis does not answer; the work waits for the next sweep.")

    transaction.on_commit(send)


def every(seconds: float) -> Callable[[Callable[[], None]], Task]:
    """Declare upkeep in an app's `tasks.py`. Ticks can be lost or overlap, so each must find its own work."""

    def register(function: Callable[[], None]) -> Task:
        task = app.task(function)
        app.conf.beat_schedule[task.name] = {
            "task": task.name,
            "schedule": seconds,
            "options": {"expires": seconds * 3},
        }
        return task

    return register
