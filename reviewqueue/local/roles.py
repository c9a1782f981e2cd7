"""The command lines of the product's processes."""

import socket
import sys

PYTHON = [sys.executable, "-P", "-m"]
CELERY = [*PYTHON, "celery", "--quiet", "--skip-checks", "--app=reviewqueue.celery:app"]
# Or each thread gets a heap of its own, and each process a pool of threads for NumPy's small sums.
THRIFT = {"MALLOC_ARENA_MAX": "2", "OPENBLAS_NUM_THREADS": "1"}


def web(address: str) -> dict[str, list[str]]:
    settings = "--config=python:reviewqueue.local.gunicorn"
    return {"web": [*PYTHON, "gunicorn", settings, f"--bind={address}", "reviewqueue.wsgi"]}


def workers(name: str, *, with_scheduler: bool) -> dict[str, list[str]]:
    """Documents and the chat model get processes, which a crash ends singly. All else waits on sockets, in threads."""
    pools = {
        "slow": ["--pool=prefork", "--concurrency=2", "--queues=slow"],
        "quick": ["--pool=threads", "--concurrency=14", "--queues=quick,deliver,upkeep"],
    }
    if with_scheduler:
        pools["quick"].append("--include=reviewqueue.ticking")
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    return {
        f"{lane}-worker": [*CELERY, "worker", f"--hostname={lane}.{name}@{socket.gethostname()}", *pool, *alone]
        for lane, pool in pools.items()
    }


def scheduler() -> dict[str, list[str]]:
    return {"scheduler": [*CELERY, "beat"]}
