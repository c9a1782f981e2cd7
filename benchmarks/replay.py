"""Replaying saved jobs under a draft. Invoices take the guards longest, so they set the figure."""

import math
import os
import time
from argparse import Namespace
from collections.abc import Iterator

from benchmarks.timing import throwaway_stack
from reviewqueue.commands._database import database


def measure(options: Namespace) -> Iterator[str]:
    with throwaway_stack() as stack:
        os.environ.update(stack.variables(DJANGO_SETTINGS_MODULE="reviewqueue.settings"))
        with database():
            yield from _replay_each(options.jobs or 10_000)


def _replay_each(invoices: int) -> Iterator[str]:
    from benchmarks.big_database import PATTERNS, fill
    from reviewqueue.insights.replay import replay
    from reviewqueue.workflows.versions import add_version

    share = sum(pattern.done for pattern in PATTERNS if pattern.kind == "invoice") / 100
    jobs = math.ceil(invoices / share)
    for slug, workflow in fill(jobs, jobs // 10).items():
        draft = add_version(workflow, workflow.live.settings | {"prompt": "Be exact."})
        started, cpu_started = time.perf_counter(), time.process_time()
        replayed = replay(draft, seconds=math.inf)
        took, cpu = time.perf_counter() - started, time.process_time() - cpu_started
        yield f"{slug}: {replayed.jobs:,} jobs in {took:.1f} s ({cpu:.1f} s of CPU), {len(replayed.changes)} changed"
