"""Jobs accepted a second, with no worker running, beside a bare view on the same server."""

import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator

from benchmarks.load import invoice, post_all
from benchmarks.timing import throwaway_stack
from reviewqueue.local.server import answers_ok, free_port
from tests.stack import until

BODIES = {
    "a receipt": (invoice, 2000),
    "100,000 characters": (lambda n: {"input": {"text": f"Item {n:6} 9.50\n" * 5900}}, 300),
}


def measure(options: Namespace) -> Iterator[str]:
    with throwaway_stack() as stack:
        stack.up("web")
        stack.sql("CREATE TABLE bare_row (id bigserial PRIMARY KEY, body jsonb)")
        port = free_port()
        command = ["-m", "gunicorn", "--config=python:reviewqueue.local.gunicorn", f"--bind=127.0.0.1:{port}"]
        with subprocess.Popen([sys.executable, *command, "benchmarks.bare_view"], env=stack.environment) as bare:
            try:
                until(lambda: answers_ok(f"http://127.0.0.1:{port}", "/ready"), "the bare view")
                for name, (body, count) in BODIES.items():
                    targets = [("/api/v1/workflows/invoice/jobs", None), ("/", port)]
                    rounds = [[post_all(stack, path, range(count), body, at) for path, at in targets] for _ in range(3)]
                    ours, reference = (count / min(times) for times in zip(*rounds, strict=True))
                    yield f"{name}: {ours:,.0f} a second; bare view {reference:,.0f}; ratio {ours / reference:.2f}"
            finally:
                bare.terminate()
