"""Contract mismatches and new keys, by field, with examples."""

from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.db.models import F

from guards.findings import NEW_KEY
from reviewqueue.insights.drift import causes
from reviewqueue.insights.drift.week import VersionWeek, total
from reviewqueue.insights.words import counted, percent
from reviewqueue.jobs.models import Finding

TITLES = {
    "missing_key": "Missing key",
    "type_change": "Type change",
    "enum_drift": "Enum drift",
    "range_drift": "Range drift",
}
MOST_LISTED = 8
EXAMPLES_READ = 12
EXAMPLES_SHOWN = 5


class Example(NamedTuple):
    value: str
    job_id: UUID


def name_mismatch(guard: str, field: str | None) -> str:
    return f"{TITLES[guard]} in “{field}”" if field else f"{TITLES[guard]} in the whole answer"


@dataclass(frozen=True)
class Sighting:
    guard: str
    field: str
    jobs: int
    jobs_before: int
    examples: list[Example]
    remarks: list[str]  # likely causes, or what a new key costs
    link: str

    @property
    def title(self) -> str:
        return f"New key “{self.field}”" if self.guard == NEW_KEY else name_mismatch(self.guard, self.field)

    @property
    def sentence(self) -> str:
        return " ".join([f"{self.title}: {counted(self.jobs, 'job')}.", *self.remarks])


def mismatches(week: VersionWeek) -> list[Sighting]:
    keys = [key for key, _ in week.now["sighted"].most_common() if not key.startswith(NEW_KEY)]
    return [_sighting(week, key) for key in keys[:MOST_LISTED]]


def new_keys(week: VersionWeek) -> list[Sighting]:
    keys = [key for key, _ in week.now["sighted"].most_common() if key.startswith(NEW_KEY)]
    return [_sighting(week, key) for key in keys[:MOST_LISTED]]


def _sighting(week: VersionWeek, key: str) -> Sighting:
    guard, _, field = key.partition(" ")
    by_value: dict[str, int] = {}  # a finding for each different value, those of the latest day first
    for tally in reversed(week.days):
        by_value |= tally.sightings.get(key, {}).get("examples", {})
    kept = Finding.objects.filter(id__in=list(by_value.values())[:EXAMPLES_READ], value__isnull=False)
    found = list(kept.annotate(job_id=F("attempt__job_id")).only("value", "message"))
    if guard == NEW_KEY:
        remarks = _cost(week, field)
    else:
        remarks = [*causes.from_values(week, guard, field, found, len(by_value)), *causes.onset(week, key)]
    examples = [Example(row.value or "", row.job_id) for row in found[:EXAMPLES_SHOWN]]
    jobs, jobs_before = week.now["sighted"][key], week.before["sighted"][key]
    return Sighting(guard, field, jobs, jobs_before, examples, remarks, week.link(reason=guard))


def _cost(week: VersionWeek, field: str) -> list[str]:
    """Jobs with the key against those without it, of this week and the one before."""
    cost, both = week.now[f"cost:{field}"], total([*week.leading_up_to(week.monday), *week.days])
    others = both["jobs"]["with_tokens"] - both[f"cost:{field}"]["with_tokens"]
    if cost["with_tokens"]:
        each = cost["tokens"] / cost["with_tokens"]
        if others <= 0:
            return [f"These jobs take {each:,.0f} tokens each."]
        usual = (both["tokens"].total() - both[f"cost:{field}"]["tokens"]) / others
        change = f"{percent(abs(each / usual - 1))} {'more' if each >= usual else 'less'}"
        return [f"These jobs take {each:,.0f} tokens each, {change} than the {usual:,.0f} without it."]
    if cost["rest"]:  # the caller's own model, whose tokens are not known here
        return [f"It makes the answer about {percent(cost['characters'] / cost['rest'])} longer, or more."]
    return []
