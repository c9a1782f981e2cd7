"""The figures of a week, in words, each beside that of the week before."""

from collections.abc import Callable
from typing import NamedTuple

from reviewqueue.insights.drift.mismatches import TITLES
from reviewqueue.insights.drift.week import VersionWeek
from reviewqueue.insights.stats import wilson_interval
from reviewqueue.insights.tally.counts import Counts
from reviewqueue.insights.words import counted, duration, percent

NONE = "–"
Reading = Callable[[Counts], str]


class Figure(NamedTuple):
    title: str
    now: str
    before: str
    link: str
    link_before: str = ""


class GuardRow(NamedTuple):
    guard: str
    held: int
    held_before: int
    false_alarms: str
    false_alarms_before: str
    link: str


def share(part: int, whole: int) -> str:
    return percent(min(part / whole, 1)) if whole else NONE


def _count(measure: str, key: str) -> Reading:
    return lambda counts: f"{counts[measure][key]:,}"


def _of_jobs(measure: str, key: str) -> Reading:
    return lambda counts: share(counts[measure][key], counts.jobs)


def _from(origin: str) -> Reading:
    return lambda counts: share(counts["origin"][origin], counts["origin"].total())


def _time(measure: str, at: float) -> Reading:
    return lambda counts: NONE if (seconds := counts.seconds_at(measure, at)) is None else duration(seconds)


def _tokens(counts: Counts) -> str:
    return f"{counts['tokens'].total() / counts.jobs:,.0f}" if counts.jobs and counts["tokens"] else NONE


def audited(counts: Counts) -> int:
    return counts["decided"]["audit_right"] + counts["decided"]["audit_wrong"]


def escape_rate(counts: Counts) -> str:
    if not (checked := audited(counts)):
        return ""
    wrong = counts["decided"]["audit_wrong"]
    low, high = wilson_interval(wrong, checked)
    found = f"{wrong or 'None'} of {counted(checked, 'audited result')} {'were' if wrong > 1 else 'was'} wrong"
    rate = f"about {percent(wrong / checked)}" if wrong else "0%"
    return f"{found}: an escape rate of {rate} (95% confidence: {percent(low if wrong else 0)} to {percent(high)})."


# A title, how it is read, and the queue's filters for its items.
_FIGURES: list[tuple[str, Reading, dict[str, str]]] = [
    ("Jobs", _count("jobs", "all"), {}),
    ("Automatic", _of_jobs("jobs", "automatic"), {"outcome": "automatic"}),
    ("Held by the guards", _of_jobs("jobs", "held"), {"outcome": "held"}),
    *((title, _count("drift", guard), {"reason": guard}) for guard, title in TITLES.items()),
    ("Fell back on a template", _of_jobs("jobs", "fallback"), {"outcome": "fallback"}),
    ("Fields from the model", _from("model"), {"origin": "model"}),
    ("Fields from a template", _from("template"), {"origin": "template"}),
    ("Fields from a rule", _from("rule"), {"origin": "rule"}),
    ("Tokens per job", _tokens, {}),
    ("Latency p50", _time("seconds", 0.5), {}),
    ("Latency p95", _time("seconds", 0.95), {}),
    ("Time to decision p50", _time("wait", 0.5), {"outcome": "decided"}),
    ("Time to decision p95", _time("wait", 0.95), {"outcome": "decided"}),
    (
        "Wrong in the audit",
        lambda counts: share(counts["decided"]["audit_wrong"], audited(counts)),
        {"outcome": "audited"},
    ),
    ("Corrected after delivery", _count("decided", "corrected"), {"origin": "reviewer"}),
]
_ALWAYS = 3  # the others are left out where there was none of it in either week


def figures(week: VersionWeek) -> list[Figure]:
    rows = []
    for position, (title, read, filters) in enumerate(_FIGURES):
        now, before = read(week.now), read(week.before) if week.before.jobs else NONE
        if position < _ALWAYS or not {now, before} <= {NONE, "0", "0%"}:
            rows.append(Figure(title, now, before, week.link(**filters), week.link_before(**filters)))
    return rows


def headlines(now: Counts, before: Counts, link: Callable[..., str]) -> list[Figure]:
    """Of all the workflows on the page together."""
    return [
        Figure(title, read(now), read(before) if before.jobs else NONE, link(**filters))
        for title, read, filters in _FIGURES[:_ALWAYS]
    ]


def guard_rows(week: VersionWeek) -> list[GuardRow]:
    """A hold that the reviewer approved unchanged was a false alarm of each guard behind it."""

    def false_alarms(counts: Counts, guard: str) -> str:
        unchanged, reviewed = counts["unchanged"][guard], counts["reviewed"][guard]
        return f"{share(unchanged, reviewed)} of {reviewed:,}" if reviewed else NONE

    now, before = week.now, week.before
    return [
        GuardRow(
            guard,
            now["held_by"][guard],
            before["held_by"][guard],
            false_alarms(now, guard),
            false_alarms(before, guard),
            week.link(reason=guard),
        )
        for guard, _ in (now["held_by"] + now["reviewed"]).most_common()
    ]
