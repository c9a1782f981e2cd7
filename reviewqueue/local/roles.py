"""The command lines of the product's processes."""

import socket
import sys

PYTHON = [sys.executable, "-P", "-m"]
CELERY = [*PYTHON, "celery", "--quiet", "--app=reviewqueue.celery:app"]
WEB_PROCESSES = 2
WEB_THREADS = 64  # a request with `?wait=` holds one


def web(address: str) -> dict[str, list[str]]:
    options = [
        f"--bind={address}",
        f"--workers={WEB_PROCESSES}",
        f"--threads={WEB_THREADS}",
        "--worker-class=gthread",
        "--preload",
        "--graceful-timeout=3",
        "--log-level=warning",
        "--no-control-socket",
    ]
    return {"web": [*PYTHON, "gunicorn", *options, "reviewqueue.wsgi"]}


def workers(name: str) -> dict[str, list[str]]:
    """Documents and the chat model get processes, which a crash ends singly. All else waits on sockets, in threads."""
    pools = {
        "slow": ["--pool=prefork", "--concurrency=2", "--queues=slow"],
        "quick": ["--pool=threads", "--concurrency=14", "--queues=quick,deliver,upkeep"],
    }
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    return {
        f"{lane}-worker": [*CELERY, "worker", f"--hostname={lane}.{name}@{socket.gethostname()}", *pool, *alone]
        for lane, pool in pools.items()
    }


def scheduler() -> dict[str, list[str]]:
    """It only ticks, so it needs no file to remember anything in."""
    return {"scheduler": [*CELERY, "beat", "--scheduler=celery.beat:Scheduler"]}
