"""Webhook to signed callback with a model that answers at once: latency, sustained rate and memory."""

import time
from argparse import Namespace
from collections.abc import Iterator

from benchmarks.load import Caller, invoice, megabytes, post_all
from benchmarks.timing import milliseconds, percentile, throwaway_stack
from tests.receiver import Receiver
from tests.stack import Stack

SCHEMA = {"type": "object", "required": ["total"], "properties": {"total": {"type": "number"}}}
WORKFLOWS = {"contract": {"schema": SCHEMA, "grounded": ["total"]}, "invoice": {}}
ROUNDS = 5


def measure(options: Namespace) -> Iterator[str]:
    receiver = Receiver()
    with throwaway_stack() as stack:
        stack.ollama.default = {"total": 492}
        stack.up()
        for kind, settings in WORKFLOWS.items():
            stack.apply(slug=kind, kind=kind, settings=settings, endpoint=receiver.url)
            times = _latencies(stack, receiver, kind)
            median, p95 = (milliseconds(percentile(times, share)) for share in (0.5, 0.95))
            yield f"{kind}, one at a time: median {median}, p95 {p95}"
        each = (options.jobs or 10_000) // (ROUNDS * len(WORKFLOWS))
        memory = [megabytes(stack)]
        for kind in WORKFLOWS:
            spent = 0.0
            for round in range(1, ROUNDS + 1):
                started, expected = time.perf_counter(), len(receiver.calls) + each
                post_all(stack, f"/api/v1/workflows/{kind}/jobs", range(round * 10**6, round * 10**6 + each), invoice)
                _await_calls(receiver, expected, 0.05)
                spent += time.perf_counter() - started
                memory.append(megabytes(stack))
            yield f"{kind}, {each * ROUNDS:,} jobs: {each * ROUNDS / spent:.0f} a second, the load's own cost included"
        yield f"memory after each {each:,} jobs, in MB: {', '.join(f'{size:.0f}' for size in memory)}"
    receiver.stop()


def _latencies(stack: Stack, receiver: Receiver, kind: str) -> list[float]:
    caller, times = Caller(stack), []
    for number in range(220):
        started, expected = time.perf_counter(), len(receiver.calls) + 1
        caller.post(f"/api/v1/workflows/{kind}/jobs", invoice(number))
        _await_calls(receiver, expected, 0.001)
        times.append(time.perf_counter() - started)
        time.sleep(0.02)
    return times[20:]


def _await_calls(receiver: Receiver, count: int, pause: float) -> None:
    give_up = time.monotonic() + 600
    while len(receiver.calls) < count:
        assert time.monotonic() < give_up, "The callbacks never came."
        time.sleep(pause)
