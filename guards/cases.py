"""Case files: JSON Lines of `id`, `kind`, `settings`, `input` and `output` or `expected`."""

import json
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from guards.guard import Guard
from guards.plain_json import NotPlainJson


def read_cases(path: Path) -> Iterator[dict[str, Any]]:
    """Raises ValueError, naming the line, at the first one that is no case, or if there is none."""
    case = None
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                case = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise ValueError(f"{path}, line {number}: not one JSON object ({error})") from None
            if not isinstance(case, dict) or not case.keys() >= {"id", "kind", "input"}:
                raise ValueError(f"{path}, line {number}: a case needs id, kind and input")
            yield case
    if case is None:
        raise ValueError(f"{path} has no cases.")


def guard_for(case: dict[str, Any]) -> Guard:
    return _compiled(str(case["kind"]), json.dumps(case.get("settings") or {}))


@lru_cache(maxsize=32)
def _compiled(kind: str, settings: str) -> Guard:
    return Guard(kind, json.loads(settings))


def explain(error: Exception) -> str:
    """One line for a person, with the names of the fields at fault."""
    if isinstance(error, ValidationError):
        faults = (": ".join(filter(None, [".".join(map(str, e["loc"])), e["msg"]])) for e in error.errors()[:10])
        return "; ".join(faults)
    if isinstance(error, NotPlainJson) and error.path:
        return f"{error.field}: {error.reason}."
    return str(error)
