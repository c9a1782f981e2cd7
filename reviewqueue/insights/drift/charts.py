"""The shapes of the page's charts. Lengths are percentages, so that a chart stretches and its text does not."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from reviewqueue.insights.drift.figures import share
from reviewqueue.insights.drift.shifts import as_numbers, field_of, watched
from reviewqueue.insights.drift.week import WEEK, VersionWeek
from reviewqueue.insights.models import Tally
from reviewqueue.insights.words import counted

DAYS = 14
MOST_BARS = 6


class Block(NamedTuple):
    part: str
    top: str
    height: str


class Day(NamedTuple):
    day: date
    summary: str
    blocks: list[Block]
    link: str


class DayChart(NamedTuple):
    peak: int
    weeks: list[list[Day]]


class Bar(NamedTuple):
    label: str
    now: str
    before: str
    width: str
    width_before: str


class MixChart(NamedTuple):
    field: str
    bars: list[Bar]


def _length(part: float, whole: float) -> str:
    return f"{100 * part / whole:.1f}%" if whole else "0"


def day_chart(tallies: list[Tally], monday: date, link: Callable[..., str]) -> DayChart:
    """A stack of jobs for each day of both weeks."""
    by_day: defaultdict[date, Counter[str]] = defaultdict(Counter)
    for tally in tallies:
        by_day[tally.day].update(tally.counts.get("jobs", {}), mismatch=tally.counts.get("drift", {}).get("any", 0))
    peak, days = max((jobs["all"] for jobs in by_day.values()), default=0), []
    for day in (monday - WEEK + timedelta(days=number) for number in range(DAYS)):
        jobs, automatic, mismatch = (by_day[day][name] for name in ("all", "automatic", "mismatch"))
        broken = min(mismatch, jobs)
        person = max(0, jobs - automatic - broken)
        blocks, top = [], peak
        for part, size in (("automatic", jobs - broken - person), ("person", person), ("mismatch", broken)):
            top -= size
            blocks += [Block(part, _length(top, peak), _length(size, peak))] if size else []
        summary = f"{counted(jobs, 'job')}, {automatic:,} automatic, {mismatch:,} with a mismatch"
        days.append(Day(day, summary, blocks, link(since=day, until=day)))
    return DayChart(peak, [days[:7], days[7:]])


def mix_charts(week: VersionWeek) -> list[MixChart]:
    charts = []
    for measure in watched(week.now):
        now, before = week.now[measure], week.before[measure]
        groups = _ranges(now, before) if as_numbers(now + before) else _categories(now, before)
        jobs, jobs_before = now.total(), before.total()
        bars = [
            Bar(label, share(a, jobs), share(b, jobs_before), _length(a, jobs), _length(b, jobs_before))
            for label, a, b in groups
        ]
        charts.append(MixChart(field_of(measure), bars))
    return charts


def _categories(now: Counter[str], before: Counter[str]) -> list[tuple[str, int, int]]:
    ranked = [value for value, _ in (now + before).most_common()]
    rest = ranked[MOST_BARS - 1 :] if len(ranked) > MOST_BARS else []
    groups = [(value[1:], now[value], before[value]) for value in ranked[: len(ranked) - len(rest)]]
    return groups + [("others", sum(now[v] for v in rest), sum(before[v] for v in rest))] * bool(rest)


def _ranges(values: Counter[str], values_before: Counter[str]) -> list[tuple[str, int, int]]:
    """Ranges of about equal weight. A number that is that common by itself gets a bar of its own."""
    now, before = as_numbers(values), as_numbers(values_before)
    weights: defaultdict[float, float] = defaultdict(float)
    for side in (now, before):
        jobs = side.total()
        for number, count in side.items():
            weights[number] += count / jobs
    enough, filled, ranges = sum(weights.values()) / MOST_BARS, 0.0, list[list[float]]()
    for number in sorted(weights):
        if not ranges or filled >= enough or weights[number] >= enough:
            ranges.append([])
            filled = 0
        ranges[-1].append(number)
        filled += weights[number]
    return [
        (
            " to ".join(f"{end:,.15g}" for end in dict.fromkeys([numbers[0], numbers[-1]])),
            sum(now[number] for number in numbers),
            sum(before[number] for number in numbers),
        )
        for numbers in ranges
    ]
