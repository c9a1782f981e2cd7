"""The `guards` library: a contract check and the import beside Guardrails AI, and the invoice guards by size."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import milliseconds, seconds
from guards import Guard
from guards.cases import guard_for, read_cases
from reviewqueue import config
from reviewqueue.llm.client import MemoryStore
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Memory, get_recipe

PEER = "guardrails-ai==0.11.0"
RECEIPTS = Path(__file__).parents[1] / "tests" / "data" / "invoice_traps.jsonl"
ITEM = {
    "type": "object",
    "required": ["name", "qty"],
    "properties": {"name": {"type": "string"}, "qty": {"type": "integer", "minimum": 1}},
}
SCHEMA = {
    "type": "object",
    "required": ["items", "priority"],
    "properties": {"items": {"type": "array", "items": ITEM}, "priority": {"type": "string", "enum": ["low", "high"]}},
}
# Each prints the seconds per check of a model's raw text, having first seen a broken one refused.
OURS = "from guards import Guard; g = Guard('contract', {'schema': schema}); check = lambda t: g.judge({}, t).passed"
THEIRS = """
from guardrails import Guard
g = Guard.from_dict({'id': 'b', 'name': 'b', 'output_schema': schema, 'validators': []})
g.configure(allow_metrics_collection=False)
check = lambda t: g.validate(t).validation_passed
"""
TIMED = """
import json, sys, timeit
schema, text = json.load(sys.stdin)
{set_up}
assert check(text) and not check('{{"priority": "High"}}')
print(min(timeit.repeat(lambda: check(text), number=100, repeat=7)) / 100)
"""


def measure(options: Namespace) -> Iterator[str]:
    yield from _beside_the_peer()
    for path in options.cases or [RECEIPTS]:
        yield from _invoices([case for case in read_cases(path) if "text" in case["input"]])


def _peer_python() -> Path:
    venv = config.cache() / "benchmark-peer"
    if not (venv / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", PEER], check=True)
        (venv / "ready").touch()
    return venv / "bin" / "python"


def _beside_the_peer() -> Iterator[str]:
    peer = _peer_python()
    with tempfile.TemporaryDirectory() as home:
        Path(home, ".guardrailsrc").write_text("enable_metrics=false\nuse_remote_inferencing=false\n")
        quiet = os.environ | {"HOME": home, "OTEL_SDK_DISABLED": "true", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}

        def run(python: object, code: str, text: str = "") -> str:
            command, given = [str(python), "-W", "ignore", "-c", code], json.dumps([SCHEMA, text])
            return subprocess.run(command, input=given, env=quiet, text=True, stdout=subprocess.PIPE, check=True).stdout

        for count in (1, 100):
            text = json.dumps({"items": [{"name": "desk", "qty": 2}] * count, "priority": "high"})
            ours, theirs = (
                float(run(python, TIMED.format(set_up=code), text))
                for python, code in ((sys.executable, OURS), (peer, THEIRS))
            )
            yield _compare(f"contract check, {count} item(s)", ours, theirs)
        imports = (
            (sys.executable, "from guards import Guard; Guard('contract', {'schema': {}})"),
            (peer, "from guardrails import Guard"),
        )
        ours, theirs = (min(seconds(run, *command) for _ in range(5)) for command in imports)
        yield _compare("import, with Python's start", ours, theirs)


def _compare(name: str, ours: float, theirs: float) -> str:
    return f"{name}: {milliseconds(ours)}; {PEER} {milliseconds(theirs)}; {theirs / ours:.1f} times faster"


def _invoices(cases: list[dict]) -> Iterator[str]:
    prepared = []
    for case in cases:
        task = pipeline.make_task(guard_for(case), case["input"], Memory(), MemoryStore())
        prepared.append((task.guard, case["input"]["text"], get_recipe("invoice").unaided(task).output))

    def judge(guard: Guard, text: str, output: object, times: int) -> float:
        # A last line that differs each time, so that no cached reading is used.
        texts = iter("\n".join([text] * times) + "\n" * run for run in range(1, 4))
        return min(timeit.repeat(lambda: guard.judge({"text": next(texts)}, output), number=1, repeat=3))

    base = statistics.fmean(judge(*case, 1) for case in prepared)
    yield f"invoice guards, {len(prepared)} receipts: {milliseconds(base)} each"
    few = prepared[:20]
    base = statistics.fmean(judge(*case, 1) for case in few)
    for times in (10, 100):
        large = statistics.fmean(judge(*case, times) for case in few)
        yield f"  at {times} times the size: {large / base:.1f} times as long"
