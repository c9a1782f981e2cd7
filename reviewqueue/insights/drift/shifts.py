"""Drift that breaks no contract.

A notice needs both a change too large for chance, by Fisher's exact test, and one large enough to matter:
with enough jobs, every week differs a little from the last.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from reviewqueue.insights.drift.week import VersionWeek, total
from reviewqueue.insights.models import Tally
from reviewqueue.insights.stats import chance_of_rise, quantile
from reviewqueue.insights.tally.counts import Counts
from reviewqueue.insights.words import percent

LEAST_JOBS = 20
CHANCE = 0.0005  # for each field or rate, shared among its comparisons; small, as a week is looked at many times
LEAST_SHIFT = 0.15
LEAST_RISE = 0.05
COLLAPSED, VARIED = 0.95, 0.7  # the commonest value's share
RATES = {"held": "The hold rate", "fallback": "The fallback rate"}


class Shift(NamedTuple):
    key: str  # the same for as long as it is the same trouble
    sentence: str
    link: str


def shifts(week: VersionWeek) -> list[Shift]:
    earlier = total(week.leading_up_to(week.monday))
    of_values = (
        _collapse(week, measure) or _mix(week, measure, week.now[measure], earlier[measure])
        for measure in watched(week.now)
    )
    return [*filter(None, of_values), *_rising_rates(week, earlier)]


def watched(counts: Counts) -> list[str]:
    return [measure for measure, values in counts.items() if measure.startswith("value:") and values]


def field_of(measure: str) -> str:
    return measure.removeprefix("value:")


def as_numbers(values: Counter[str]) -> Counter[float]:
    """Empty unless every value is a number. The keys are those of `measures.value_key`."""
    numbers: Counter[float] = Counter()
    for key, jobs in values.items():
        if key.startswith('"'):
            return Counter()
        numbers[float(key[1:])] += jobs
    return numbers


def _rose(hits: int, jobs: int, earlier_hits: int, earlier_jobs: int, *, by: float, among: int = 1) -> bool:
    if min(jobs, earlier_jobs) < LEAST_JOBS or hits / jobs - earlier_hits / earlier_jobs < by:
        return False
    return chance_of_rise(hits, jobs, earlier_hits, earlier_jobs) < CHANCE / among


def _rising_rates(week: VersionWeek, earlier: Counts) -> Iterator[Shift]:
    for name, title in RATES.items():
        hits, jobs, earlier_hits = week.now["jobs"][name], week.now.jobs, earlier["jobs"][name]
        usual = earlier_hits / max(earlier.jobs, 1)
        # A rise that mismatches account for has been reported as those.
        unexplained = hits - max(0, week.now["drift"]["any"] - earlier["drift"]["any"] * jobs // max(earlier.jobs, 1))
        if _rose(unexplained, jobs, earlier_hits, earlier.jobs, by=min(max(LEAST_RISE, usual / 2), LEAST_SHIFT)):
            sentence = f"{title} rose from {percent(usual)} to {percent(hits / jobs)}."
            yield Shift(name, sentence, week.link(outcome=name))


def _collapse(week: VersionWeek, measure: str) -> Shift | None:
    """From any day of the week on, so that Friday's collapse is not hidden by the days before it."""

    def values_of(tallies: list[Tally]) -> Counter[str]:
        return Counts.total({measure: tally.counts.get(measure, {})} for tally in tallies)[measure]

    for start, tally in enumerate(week.days):
        values = values_of(week.days[start:])
        if (jobs := values.total()) < LEAST_JOBS:
            return None
        [(value, hits)] = values.most_common(1)
        if hits < COLLAPSED * jobs:
            continue
        earlier = values_of(week.leading_up_to(tally.day))
        said = f"“{field_of(measure)}” has collapsed to one value: {_spelled(value)} in {hits:,} of {jobs:,} jobs"
        said += f" since {tally.day:%A}" if start else ""
        if earlier.total() < LEAST_JOBS:
            # With nothing to compare: one category can be all that comes in, but a number should vary.
            if value.startswith("="):
                return Shift(measure, f"{said}.", week.link(since=tally.day))
        elif (usual := earlier[value] / earlier.total()) <= VARIED and _rose(
            hits, jobs, earlier[value], earlier.total(), by=LEAST_SHIFT, among=len(week.days)
        ):
            return Shift(measure, f"{said}, against {percent(usual)} before.", week.link(since=tally.day))
    return None


def _spelled(value: str) -> str:
    return {"=": "{}", "~": "about {}", '"': "“{}”"}[value[0]].format(value[1:])


def _mix(week: VersionWeek, measure: str, values: Counter[str], earlier: Counter[str]) -> Shift | None:
    """Of the categories, or the halves of the scale, the one whose share grew most."""
    jobs, earlier_jobs = values.total(), earlier.total()
    if min(jobs, earlier_jobs) < LEAST_JOBS:
        return None
    groups = _halves(as_numbers(values), as_numbers(earlier))
    groups = groups or {_spelled(value): (hits, earlier[value]) for value, hits in values.items()}
    name, (hits, earlier_hits) = max(groups.items(), key=lambda group: group[1][0] / jobs - group[1][1] / earlier_jobs)
    if not _rose(hits, jobs, earlier_hits, earlier_jobs, by=LEAST_SHIFT, among=len(groups)):
        return None
    change = f"{name} went from {percent(earlier_hits / earlier_jobs)} to {percent(hits / jobs)} of jobs"
    return Shift(measure, f"The mix of “{field_of(measure)}” has shifted: {change}.", week.link())


def _halves(numbers: Counter[float], earlier: Counter[float]) -> dict[str, tuple[int, int]]:
    """Jobs now and earlier, on each side of the quartiles of both together."""
    groups = {}
    if numbers and earlier:
        for cut in {quantile(numbers + earlier, share) or 0 for share in (0.25, 0.5, 0.75)}:
            above = [sum(jobs for number, jobs in side.items() if number > cut) for side in (numbers, earlier)]
            groups[f"above {cut:g}"] = (above[0], above[1])
            groups[f"up to {cut:g}"] = (numbers.total() - above[0], earlier.total() - above[1])
    return groups
