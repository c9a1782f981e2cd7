"""Guards' names in plain words, for filters and the history."""

import tomllib
from collections import Counter
from functools import cache
from importlib.resources import files

from django.db.models import QuerySet

from reviewqueue.jobs.models import Job

SAMPLE = 500


@cache
def _titles() -> dict[str, str]:
    return tomllib.loads(files("reviewqueue.review").joinpath("reasons.toml").read_text(encoding="utf-8"))


def reason_title(guard: str) -> str:
    return _titles().get(guard) or guard.replace("_", " ").capitalize()


def common_reasons(jobs: QuerySet[Job]) -> list[str]:
    """Among the first of an ordered list, the commonest first."""
    seen = Counter(guard for guards in jobs.values_list("reasons", flat=True)[:SAMPLE] for guard in guards)
    return [guard for guard, _ in seen.most_common()]
