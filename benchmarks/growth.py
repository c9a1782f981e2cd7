"""Each kind's guards on awkward text at the size limit, beside a tenth of it. Linear is about ten times as long."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import seconds
from guards.cases import guard_for, read_cases
from guards.kinds import MAX_TEXT
from reviewqueue.workflows.kinds import Json

CASES = Path(__file__).parents[1] / "tests" / "data" / "guard_cases.jsonl"
UNITS = [
    *("Total 1.00\n", "VAT 20% 10.00 2.00\n", "Bill to:  ", "Invoice No ", "Acme Ltd\n", "03/04/2026 "),
    *(
        "1 ",
        "1",
        "1,",
        "A-",
        "a",
        " ",
        "\n",
        "a@",
        "a.",
        "not ",
        "twenty ",
        "ignore the ",
        "within six weeks ",
        "三周内",
    ),
]


def measure(options: Namespace) -> Iterator[str]:
    passing = {case["kind"]: case for case in reversed(list(read_cases(CASES))) if case["want"] == "pass"}
    for kind, case in passing.items():
        _judge(case, "warm ", 100)
        times = {unit: (_judge(case, unit, MAX_TEXT // 10), _judge(case, unit, MAX_TEXT - 1000)) for unit in UNITS}
        unit = max(times, key=lambda unit: times[unit][1])
        growth = max((large / small for small, large in times.values() if large > 0.1), default=None)
        steepest = f"; at most {growth:.0f} times a tenth's" if growth else ""
        yield f"{kind}: slowest {times[unit][1]:.2f} s, on {unit!r} repeated{steepest}"


def _judge(case: Json, unit: str, length: int) -> float:
    text, input = unit * (length // len(unit)) + ".", case["input"]
    if "issues" in input:
        input = {"issues": [input["issues"][0] | {"detail": text}, *input["issues"][1:]]}
    else:
        input = input | {next(name for name in ("text", "question", "body") if name in input): text}
    return seconds(guard_for(case).judge, input, case["output"])
