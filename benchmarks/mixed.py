"""The kinds that use the chat model, taking turns job by job, beside the same jobs sorted by kind."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from benchmarks.kinds import sample_cases
from benchmarks.timing import real_models, seconds, throwaway_stack
from reviewqueue import config
from reviewqueue.insights.evaluation import Evaluator
from reviewqueue.llm.client import Models
from reviewqueue.workflows.kinds import Json
from tests.stack import Stack, until

KINDS = ("review_reply", "lead", "invoice")
EACH = 4


def measure(options: Namespace) -> Iterator[str]:
    by_kind = [(sample_cases(kind) * EACH)[:EACH] for kind in KINDS]
    by_kind[-1] = [case | {"settings": {"ask_model": "always"}} for case in by_kind[-1]]
    orders = list(chain(*by_kind)), list(chain(*zip(*by_kind, strict=True)))
    with real_models():
        Models().chat([{"role": "user", "content": "Hello"}], max_tokens=1)
        _one_by_one(orders[1][: len(KINDS)])  # each kind has been used before, as on any day but the first
        yield _compare("one job at a time", *(seconds(_one_by_one, cases) for cases in orders))
        with throwaway_stack(OLLAMA_HOST=config.ollama_url()) as stack:
            stack.up()
            stack.apply(slug="invoice", kind="invoice", settings={"ask_model": "always"})
            stack.api.get("jobs")
            yield _compare("all at once, by webhook", *(seconds(_all_at_once, stack, cases) for cases in orders))


def _one_by_one(cases: list[Json]) -> None:
    evaluator = Evaluator(Path())
    for case in cases:
        evaluator.run(case)


def _all_at_once(stack: Stack, cases: list[Json]) -> None:
    for case in cases:
        stack.submit(case["kind"], case["input"])
    until(lambda: not stack.sql("SELECT 1 FROM jobs_job WHERE status IN ('queued', 'running')"), "the jobs", 900)


def _compare(name: str, in_order: float, mixed: float) -> str:
    return (
        f"{len(KINDS) * EACH} jobs, {name}: sorted {in_order:.1f} s, mixed {mixed:.1f} s; {mixed / in_order - 1:+.0%}"
    )
