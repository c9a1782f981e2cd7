"""Why a mismatch may have come, where code can tell. No sentence quotes a raw value, since alerts carry them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from reviewqueue.insights.drift.week import VersionWeek, total
from reviewqueue.insights.stats import chance_of_rise
from reviewqueue.insights.tally.counts import Counts
from reviewqueue.insights.tally.rollup import MOST_EXAMPLES
from reviewqueue.jobs.models import Finding
from reviewqueue.workflows.models import Version
from reviewqueue.workflows.versions import compiled

FREE_TEXT = 8  # different values, from which a model is no longer choosing from any list
UNLIKELY = 0.05
RARE = 0.1  # of today's rate: what happened less often than this before was not yet the same trouble
_NUMBER = r"-?\d+(\.\d+)?"


def from_values(
    week: VersionWeek, guard: str, field: str, examples: Sequence[Finding], different: int
) -> Iterator[str]:
    """`different` is how many raw values there were."""

    def mostly(pattern: str, part: str = "value") -> bool:
        return sum(bool(re.fullmatch(pattern, getattr(row, part), re.DOTALL)) for row in examples) > 0.7 * len(examples)

    if guard == "missing_key":
        for new, jobs in week.now[f"instead:{field}"].most_common(1):
            if 2 * jobs > week.now["sighted"][f"{guard} {field}"]:
                yield f"It seems to have been renamed to “{new}”."
    elif guard == "range_drift":
        if mostly(r".* maximum of 1(\.0)?\.", "message") and mostly(r"([2-9]|[1-9]\d|100)(\.\d+)?"):
            yield "The scale seems to have changed from 0–1 to 0–100."
    elif guard == "enum_drift":
        if examples and all(row.message.casefold().count(str(row.value).casefold()) > 1 for row in examples):
            yield "The values are allowed ones in other letter case."
        elif different >= FREE_TEXT:
            or_more = " or more" * (different >= MOST_EXAMPLES)
            yield f"There are {different}{or_more} different values: the model seems to write free text now."
    elif not field:
        yield "The model is not answering in the form that was asked for."
    elif mostly(rf'"{_NUMBER} ?%?"'):
        yield "Numbers seem to come as text now."
    elif mostly("null"):
        yield "The value is null."


def onset(week: VersionWeek, key: str) -> Iterator[str]:
    """When it began, and what else changed then."""
    clean = 0  # the version's jobs before the first with this mismatch
    for first in week.own:
        if first.counts.get("sighted", {}).get(key):
            clean += first.sightings.get(key, {}).get("after", 0)
            break
        clean += first.counts.get("jobs", {}).get("all", 0)
    own = total(week.own)
    hits, jobs = own["sighted"][key], max(own.jobs - clean, own["sighted"][key])
    older = [tally for tally in week.of_workflow if tally.version_id < week.version.id]
    earlier = total(older)
    if digests := _new_digest(own, key):
        yield "It began when the model changed, from digest {} to {}.".format(*digests)
    elif earlier.jobs and _was_rare(hits, jobs, earlier["sighted"][key], earlier.jobs) and _soon(hits, jobs, clean):
        yield f"It began with version {week.version.number}{_changed(older[-1].version, week.version)}."
    elif first.day >= week.monday and not _soon(hits, jobs, clean):
        yield f"It began on {first.day:%A}."


def _soon(hits: int, jobs: int, clean: int) -> bool:
    """Whether chance explains so many clean jobs before the first hit, at the rate since."""
    return chance_of_rise(hits, jobs, 0, clean) > UNLIKELY


def _was_rare(hits: int, jobs: int, earlier_hits: int, earlier_jobs: int) -> bool:
    return earlier_hits * jobs < RARE * hits * earlier_jobs


def _new_digest(own: Counts, key: str) -> tuple[str, str] | None:
    """Digests are in the order in which they first answered."""
    digests = [digest for digest, jobs in own["digest"].items() if jobs]
    for old, new in reversed(list(pairwise(digests))):
        (hits, jobs), (old_hits, old_jobs) = ((own[f"sighted:{d}"][key], own["digest"][d]) for d in (new, old))
        jobs, old_jobs = max(jobs, hits), max(old_jobs, old_hits)
        if _was_rare(hits, jobs, old_hits, old_jobs) and chance_of_rise(hits, jobs, old_hits, old_jobs) < UNLIKELY:
            return old, new
    return None


def _changed(old: Version, new: Version) -> str:
    before, after = (compiled(version.id).guard.settings for version in (old, new))
    fields = type(after).model_fields
    titles = [field.title or name for name, field in fields.items() if getattr(before, name) != getattr(after, name)]
    return f", which changed the {', '.join(titles).lower()}" if 0 < len(titles) <= 3 else ""
