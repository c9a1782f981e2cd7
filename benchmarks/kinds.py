"""Seconds per job with the real model, reading the file included, beside one plain call on the same cases."""

import random
import re
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from benchmarks.plain import TASKS, ask_plainly
from benchmarks.timing import real_models
from guards.cases import guard_for, read_cases
from reviewqueue.insights.evaluation import Evaluator
from reviewqueue.llm.client import Models, TooLong
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Json, get_recipe

INSPECTIONS = Path(__file__).parent / "cases" / "inspection.jsonl"


def sample_cases(kind: str) -> list[Json]:
    recipe = get_recipe(kind)
    return [
        {"id": n, "kind": kind, "settings": recipe.starter_settings, "input": input}
        for n, input in enumerate(recipe.samples)
    ]


def measure(options: Namespace) -> Iterator[str]:
    sets = [(path, list(read_cases(path))) for path in options.cases or [INSPECTIONS]]
    if not options.cases:
        sets += [(Path(kind), sample_cases(kind)) for kind in TASKS if kind != "inspection"]
    with real_models():
        Models().chat([{"role": "user", "content": "Hello"}], max_tokens=1)  # loading the models is nobody's cost
        Models().embed(["Hello"])
        for path, cases in sets:
            random.Random(1).shuffle(cases)
            chosen = _reports_of_ten(cases) if cases[0]["kind"] == "inspection" else cases
            yield from _compare(
                f"{path.parent.name}/{path.stem}".lstrip("/"), path.parent, chosen[: options.sample + 1]
            )


def _reports_of_ten(cases: list[Json]) -> list[Json]:
    issues = [issue for case in cases for issue in case["input"]["issues"]]
    reports = [[issue | {"id": f"K{n}"} for n, issue in enumerate(issues[at : at + 10], 1)] for at in (0, 10, 20)]
    return [{"id": n, "kind": "inspection", "input": {"issues": report}} for n, report in enumerate(reports)]


def _compare(name: str, folder: Path, cases: list[Json]) -> Iterator[str]:
    """The first case of each way is not counted: it fills the caches, as a day's first job does."""
    plain = [_plain(folder, case) for case in cases][1:]
    counted = [
        index for index, row in enumerate(plain) if row
    ]  # the plain method cannot take what overflows its context
    reference = _mean([row for row in plain if row])
    yield f"{name}, {len(counted)} cases. Plain: {_describe(reference)}"
    ways = (
        {"default": {}, "ask_model: always": {"ask_model": "always"}}
        if cases[0]["kind"] == "invoice"
        else {"default": {}}
    )
    for way, extra in ways.items():
        evaluator = Evaluator(folder)
        lines = [evaluator.run(case | {"settings": {**case.get("settings", {}), **extra}}) for case in cases][1:]
        ours = _mean([[lines[n][key] for key in ("seconds", "prompt_tokens", "output_tokens")] for n in counted])
        passed = sum(lines[n]["verdict"] == "pass" for n in counted)
        yield f"  {way}: {_describe(ours)}, {passed} pass; {reference[0] / ours[0]:,.1f} times less"


def _plain(folder: Path, case: Json) -> list[float] | None:
    started, input = time.perf_counter(), case["input"]
    if "file" in input:
        text = pipeline.read_file(guard_for(case), (folder / input["file"]).read_bytes())[0]["text"]
        input = {"text": re.sub(r" {3,}", "  ", text)}  # our column padding is not the plain method's cost
    try:
        call = ask_plainly(case["kind"], case.get("settings", {}), input)
    except TooLong:
        return None
    return [time.perf_counter() - started, call.prompt_tokens, call.output_tokens]


def _mean(rows: list[list[float]]) -> list[float]:
    return [sum(column) / len(rows) for column in zip(*rows, strict=True)]


def _describe(row: list[float]) -> str:
    return f"{row[0]:.3f} s, {row[1]:.0f} tokens in, {row[2]:.0f} out"
