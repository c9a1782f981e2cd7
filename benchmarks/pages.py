"""The pages over HTTP, on a large and a small database, asked in turn. A tenth of the jobs are open."""

import multiprocessing
import os
import random
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass

import httpx

from benchmarks.timing import milliseconds, percentile, seconds, throwaway_stack
from reviewqueue.commands._database import database
from tests.forms import form_of

SMALL = 1000
ROUNDS = 60
PAGES = {
    "queue": "/",
    "queue, done": "/?tab=done",
    "queue, one small workflow": "/?tab=drafts&workflow=big-small-shop",
    "queue, by reason": "/?tab=quarantined&reason=enum_drift",
    "search, a common word": "/?tab=all&q=supplies",
    "drift": "/drift/",
}
NEXT = "/next/?tab=quarantined&workflow=big-invoices"


@dataclass
class Desk:
    jobs: int
    browser: httpx.Client

    def get(self, path: str) -> float:
        return seconds(lambda: self.browser.get(path).raise_for_status())

    def search_for_a_number(self) -> float:
        return self.get(f"/?tab=all&q=INV-{10_000_001 + random.randrange(self.jobs)}")

    def settle_one(self) -> dict[str, float]:
        """What a reviewer does: take the next, open it, and approve an edit, which also claims the one after."""
        taken = self.browser.get(NEXT)
        item = self.browser.get(taken.headers["Location"]).raise_for_status()
        form = form_of(item)
        form |= {"field.total": "240.00", "field.due_date": "2026-04-22"}
        decided = self.browser.post(taken.headers["Location"], data=form)
        assert decided.is_redirect, "The decision was not taken."
        return {name: r.elapsed.total_seconds() for name, r in (("next", taken), ("item", item), ("decision", decided))}

    def one_round(self) -> dict[str, float]:
        times = {name: self.get(path) for name, path in PAGES.items()}
        return times | {"search, an invoice number": self.search_for_a_number()} | self.settle_one()


def measure(options: Namespace) -> Iterator[str]:
    with ExitStack() as exits:
        desks = []
        for jobs in (options.jobs or 1_000_000, SMALL):
            stack = exits.enter_context(throwaway_stack())
            stack.up("web")
            took = seconds(_in_own_process, _fill, stack.variables(DJANGO_SETTINGS_MODULE="reviewqueue.settings"), jobs)
            desks.append(Desk(jobs, exits.enter_context(stack.browser())))
            yield f"{jobs:,} jobs made in {took:.0f} s"
        yield from compare(desks)


def compare(desks: list[Desk]) -> Iterator[str]:
    rounds = [[desk.one_round() for desk in desks] for _ in range(ROUNDS + 4)][4:]
    for name in rounds[0][0]:
        large, small = (percentile([times[size][name] for times in rounds], 0.95) for size in (0, 1))
        yield f"{name}: p95 {milliseconds(large)}; small {milliseconds(small)}; {large / small:.2f} times"


def _in_own_process(function: Callable[..., None], *arguments: object) -> None:
    """Django can be set up on one database only."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(function, arguments)


def _fill(environment: dict[str, str], jobs: int) -> None:
    os.environ.update(environment)
    with database():
        from benchmarks.big_database import fill
        from reviewqueue.insights.tally.rollup import catch_up

        fill(jobs, jobs // 10)
        catch_up()
