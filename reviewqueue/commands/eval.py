"""Run labelled cases through the same code as a job, with the real model, storing no job.

The exit status is 0 if the cases ran and every gate holds, 1 if a gate fails, and 2 if any could not be run.
"""

import json
import math
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import fields
from functools import cache
from pathlib import Path

from rich.console import Console
from rich.progress import track
from rich.table import Table

from reviewqueue.insights import case_files
from reviewqueue.insights.evaluation import Evaluator, trial_of
from reviewqueue.insights.gates import Gates
from reviewqueue.insights.measuring import Prepare
from reviewqueue.insights.scoring import Score, table
from reviewqueue.insights.words import counted
from reviewqueue.llm.client import ModelUnavailable
from reviewqueue.llm.install import ensure_model
from reviewqueue.local.errors import CannotStart
from reviewqueue.local.services import connected
from reviewqueue.workflows.kinds import Json

MOST_FAULTS = 10
Results = Iterator[tuple[Json, Json]]  # each case with its result line


def add_arguments(parser: ArgumentParser) -> None:
    positive, share = _within(int, 1, math.inf, "a whole number from 1"), _within(float, 0, 1, "a share from 0 to 1")
    parser.add_argument("cases", type=Path, help="JSON Lines with id, kind, settings, input and expected")
    parser.add_argument("--out", type=Path, required=True, help="where to write a result line for each case")
    parser.add_argument("--limit", type=positive, metavar="N", help="only the first N cases")
    parser.add_argument("--model", help="another chat model")
    parser.add_argument("--prompt", metavar="TEXT", help="other instructions, in place of the cases' `prompt` setting")
    parser.add_argument("--learn", action="store_true", help="correct each held case from its label before the next")
    parser.add_argument("--repeat", type=positive, default=1, metavar="N", help="run all the cases N times")
    baseline = parser.add_argument_group("comparing").add_mutually_exclusive_group()
    baseline.add_argument("--compare", action="store_true", help="with the same cases without --model and --prompt")
    baseline.add_argument("--against", type=Path, metavar="RESULTS", help="with the results of an earlier run")
    gates = parser.add_argument_group("gates, which make the exit status 1")
    gates.add_argument("--min-accuracy", type=share, metavar="SHARE", help="of cases with every labelled field right")
    gates.add_argument(
        "--max-escaped", type=_within(int, 0, math.inf, "a whole number"), metavar="N", help="wrong results that pass"
    )
    gates.add_argument("--max-review-load", type=share, metavar="SHARE", help="of cases that are held")
    gates.add_argument("--max-p95", type=_within(float, 0, math.inf, "seconds"), metavar="SECONDS", help="latency")
    gates.add_argument("--no-worse", action="store_true", help="than the baseline: accuracy, escapes, review load")


def _within(kind: type, least: float, most: float, wanted: str) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) <= most:
            raise ArgumentTypeError(f"give {wanted}")
        return value

    return number


def run(args: Namespace) -> int:
    try:
        return _evaluate(args)
    except (OSError, ValueError, CannotStart) as error:
        print(error, file=sys.stderr)
    except ModelUnavailable as error:
        print(f"{error}\nThe run stopped there. {args.out} has the cases that had finished.", file=sys.stderr)
    return 2


def _evaluate(args: Namespace) -> int:
    gates = Gates(**{gate.name: getattr(args, gate.name) for gate in fields(Gates)})
    changes = {name: value for name in ("model", "prompt") if (value := getattr(args, name)) is not None}
    cases, bad = case_files.load_cases(args.cases, args.limit, changes)
    for line in bad[:MOST_FAULTS]:
        print(f"{args.cases}, case {line['id']}: {line['findings'][0]['message']}", file=sys.stderr)
    if not cases:
        raise ValueError("No case can run.")
    if args.compare and not changes:
        raise ValueError("--compare needs --model or --prompt: otherwise both runs are the same.")
    if gates.no_worse and not (args.compare or args.against):
        raise ValueError("--no-worse needs --compare or --against.")
    if gates.need_labels and not any(case.get("expected") for case in cases):
        raise ValueError("--min-accuracy and --max-escaped need labels, and no case has any in `expected`.")
    if args.out.exists() and args.out.samefile(args.cases):
        raise ValueError("--out would overwrite the cases.")
    earlier = case_files.load_results(args.against, cases) if args.against else []
    results = []
    with _models_on_demand() as prepare, args.out.open("w", encoding="utf-8") as out:
        out.writelines(f"{json.dumps(line)}\n" for line in bad)
        for case, result in _run_all(cases, args, prepare, "Cases"):
            print(json.dumps(result), file=out, flush=True)
            results.append((case, result))
        if args.compare:
            unchanged, _ = case_files.load_cases(args.cases, args.limit, {})
            earlier = list(_run_all(unchanged, args, prepare, "Baseline"))
    score, baseline = _score(results), _score(earlier) if earlier else None
    _print_table(len(cases), score, baseline)
    if args.repeat > 1:
        print(f"{counted(case_files.unsteady(results), 'case')} did not give the same result every time.")
    failures = list(gates.failures(score, baseline))
    for failure in failures:
        print(f"Failed: {failure}.", file=sys.stderr)
    if bad:
        raise ValueError(f"{counted(len(bad), 'case')} could not run: see `bad_case` in {args.out}.")
    return 1 if failures else 0


def _score(results: list[tuple[Json, Json]]) -> Score:
    return Score([trial_of(case, result) for case, result in results])


@contextmanager
def _models_on_demand() -> Iterator[Prepare]:
    """Ollama starts, and a model is installed, when a case first calls it. Many invoices need neither."""
    with ExitStack() as stack:

        @cache
        def prepare(model: str) -> None:
            stack.enter_context(connected(ollama=True))
            ensure_model(model)

        yield prepare


def _run_all(cases: list[Json], args: Namespace, prepare: Prepare, title: str) -> Results:
    for round in range(1, args.repeat + 1):
        evaluator = Evaluator(args.cases.parent, prepare, args.learn)  # each round learns afresh
        for case in _with_progress(cases, f"{title}, round {round}" if args.repeat > 1 else title):
            yield case, evaluator.run(case) | ({"repeat": round} if args.repeat > 1 else {})


def _with_progress(cases: list[Json], title: str) -> Iterator[Json]:
    """A bar on a terminal, and a line for each tenth in a log."""
    if sys.stderr.isatty():
        yield from track(cases, title, console=Console(stderr=True), transient=True)
        return
    for done, case in enumerate(cases, 1):
        yield case
        if done % math.ceil(len(cases) / 10) == 0 or done == len(cases):
            print(f"{title}: {done} of {len(cases)}", file=sys.stderr, flush=True)


def _print_table(cases: int, score: Score, baseline: Score | None) -> None:
    shown = Table(counted(cases, "case"), *(["Baseline"] if baseline else []), "This run", box=None, pad_edge=False)
    for row in table([baseline, score] if baseline else [score]):
        shown.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(shown)
