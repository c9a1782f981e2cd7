"""The memory of all processes during an export of many results, beside the same with a thousand."""

import time
from argparse import Namespace
from collections.abc import Iterator

import httpx

from benchmarks.load import invoice, megabytes
from benchmarks.timing import seconds, throwaway_stack
from tests.stack import Stack

SMALL = 1000


def measure(options: Namespace) -> Iterator[str]:
    with throwaway_stack() as stack:
        stack.up()
        original = stack.submit("invoice", invoice(1)["input"], wait=60)["id"]
        with stack.browser() as browser:
            browser.timeout = httpx.Timeout(1800)
            for number, rows in enumerate((SMALL, options.jobs or 1_000_000), 1):
                _copy_until(stack, original, rows)
                making = seconds(browser.post, "/export/invoice/batches/")
                showing = seconds(lambda: browser.get("/export/invoice/").raise_for_status())
                yield f"{rows:,} jobs: making a batch {making:.1f} s, the page {showing:.2f} s"
                for name in ("results.csv", "results.jsonl", f"batches/{number}.csv"):
                    yield f"  {name}: {_download(stack, browser, f'/export/invoice/{name}')}"


def _copy_until(stack: Stack, original: str, rows: int) -> None:
    names = "SELECT column_name FROM information_schema.columns WHERE table_name = 'jobs_job' AND column_name <> 'id'"
    columns = ", ".join(f'"{name}"' for (name,) in stack.sql(names))
    stack.sql(
        f"INSERT INTO jobs_job (id, {columns}) SELECT uuidv7(), {columns} FROM jobs_job,"
        " generate_series(1, %s - (SELECT count(*) FROM jobs_job)) WHERE id = %s",
        rows,
        original,
    )
    stack.sql("ANALYZE jobs_job")


def _download(stack: Stack, browser: httpx.Client, path: str) -> str:
    started, sizes, lines = time.perf_counter(), [megabytes(stack)], 0
    with browser.stream("GET", path) as response:
        for chunk in response.raise_for_status().iter_bytes(10_000_000):
            lines += chunk.count(b"\n")
            sizes.append(megabytes(stack))
    return f"{lines:,} lines in {time.perf_counter() - started:.1f} s; {sizes[0]:.0f} MB, at most {max(sizes):.0f} MB"
