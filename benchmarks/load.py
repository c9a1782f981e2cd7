"""A light HTTP client: on two cores, a heavy one would measure itself."""

import contextlib
import http.client
import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.stack import Stack

CLIENTS = 4


def invoice(number: int) -> dict[str, object]:
    lines = [
        "Oldfield Plumbing Ltd",
        f"Invoice No: {100_000 + number}",
        "Date: 23 March 2026",
        "Net £410.00",
        "VAT 20% £82.00",
        "Total £492.00",
    ]
    return {"input": {"text": "\n".join(lines)}, "metadata": {"number": number}}


class Caller:
    def __init__(self, stack: Stack, port: int | None = None) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port or stack.port)
        self.headers = {"Authorization": stack.api.headers["Authorization"], "Content-Type": "application/json"}

    def post(self, path: str, body: object) -> None:
        self.connection.request("POST", path, json.dumps(body).encode(), self.headers)
        response = self.connection.getresponse()
        answer = response.read()
        assert response.status in (200, 202), answer


def post_all(stack: Stack, path: str, numbers: range, body: Callable[[int], object], port: int | None = None) -> float:
    """The seconds it took."""

    def post_share(caller: Caller, share: range) -> None:
        for number in share:
            caller.post(path, body(number))

    callers, started = [Caller(stack, port) for _ in range(CLIENTS)], time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(post_share, callers, (numbers[start::CLIENTS] for start in range(CLIENTS))))
    return time.perf_counter() - started


def megabytes(stack: Stack) -> float:
    """Of every process of the stack, PostgreSQL and Redis included. PSS counts a shared page once."""
    roots = [command.process.pid for command in stack.commands if command.process.poll() is None]
    roots += [server.process.pid for server in (stack.postgres, stack.redis)]
    processes = {process for pid in roots for process in (psutil.Process(pid), *psutil.Process(pid).children(True))}
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6
