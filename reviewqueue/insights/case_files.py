"""Reading `eval`'s files. Every fault is found before the first case runs; one of a whole file raises ValueError."""

import json
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from guards.cases import explain, read_cases
from reviewqueue.insights.evaluation import check_case, not_run
from reviewqueue.workflows.kinds import Json


def load_cases(path: Path, limit: int | None, changed_settings: Json) -> tuple[list[Json], list[Json]]:
    """The cases that can run, and a result line for each of the others."""
    try:
        cases = list(islice(read_cases(path), limit))
    except UnicodeError:
        raise ValueError(f"{path} is not UTF-8 text.") from None
    good, bad = [], []
    for case in cases:
        try:
            if not isinstance(settings := case.get("settings") or {}, dict):
                raise ValueError("settings must be an object")
            case["settings"] = settings | changed_settings
            check_case(case, path.parent)
            good.append(case)
        except ValueError as error:
            bad.append(not_run(case, "bad_case", error))
    return good, bad


def load_results(path: Path, cases: list[Json]) -> list[tuple[Json, Json]]:
    """Each case with its earlier results. Both sides of a comparison must have run the same cases."""
    by_id = defaultdict(list)
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                result = _result(line, f"{path}, line {number}")
                by_id[str(result["id"])].append(result)
    if lacking := [case["id"] for case in cases if str(case["id"]) not in by_id]:
        raise ValueError(f"{path} has no result for {len(lacking)} of the cases, such as {lacking[0]}.")
    return [(case, result) for case in cases for result in by_id[str(case["id"])]]


class _Result(BaseModel):
    id: Any
    verdict: Literal["pass", "hold"]
    output: Any
    seconds: float = 0
    prompt_tokens: int = 0
    output_tokens: int = 0


def _result(line: str, place: str) -> Json:
    try:
        return _Result.model_validate_json(line).model_dump()
    except ValueError as error:
        raise ValueError(f"{place}: not a result line of `eval` ({explain(error)}).") from None


def unsteady(results: list[tuple[Json, Json]]) -> int:
    """How many cases had more than one verdict or output."""
    seen = defaultdict(set)
    for case, result in results:
        seen[id(case)].add(json.dumps([result["verdict"], result["output"]], sort_keys=True))
    return sum(len(outcomes) > 1 for outcomes in seen.values())
