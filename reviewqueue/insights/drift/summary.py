"""A week in a few plain sentences, the most pressing first. The page opens with them and Monday's message has them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from django.utils import timezone

from reviewqueue.insights.drift.charts import DayChart, MixChart, day_chart, mix_charts
from reviewqueue.insights.drift.figures import Figure, GuardRow, escape_rate, figures, guard_rows
from reviewqueue.insights.drift.mismatches import Sighting, mismatches, new_keys
from reviewqueue.insights.drift.shifts import LEAST_JOBS, Shift, shifts
from reviewqueue.insights.drift.week import VersionWeek, total
from reviewqueue.insights.stats import wilson_interval
from reviewqueue.insights.tally.counts import Counts
from reviewqueue.insights.words import counted, percent
from reviewqueue.review.reasons import reason_title

MOST_OF_A_KIND = 2  # sentences on one version's mismatches, or on its new keys
MOSTLY = 0.5
SILENT_AFTER = timedelta(days=3)


class Sentence(NamedTuple):
    tone: str  # error, warning or info
    about: VersionWeek
    text: str
    link: str


@dataclass(frozen=True)
class Section:
    """All that is said of one version."""

    week: VersionWeek

    @cached_property
    def mismatches(self) -> list[Sighting]:
        return mismatches(self.week)

    @cached_property
    def new_keys(self) -> list[Sighting]:
        return new_keys(self.week)

    @cached_property
    def shifts(self) -> list[Shift]:
        return shifts(self.week)

    def figures(self) -> list[Figure]:
        return figures(self.week)

    def guards(self) -> list[GuardRow]:
        return guard_rows(self.week)

    def escape_rate(self) -> str:
        return escape_rate(self.week.now)

    def day_chart(self) -> DayChart:
        return day_chart(self.week.own, self.week.monday, self.week.link)

    def mix_charts(self) -> list[MixChart]:
        return mix_charts(self.week)

    def sentences(self) -> Iterator[Sentence]:
        week = self.week
        for sighting in self.mismatches[:MOST_OF_A_KIND]:
            yield Sentence("error", week, sighting.sentence, sighting.link)
        if week.now["decided"]["audit_wrong"]:
            yield Sentence("warning", week, escape_rate(week.now), week.link(outcome="audited"))
        for shift in self.shifts:
            yield Sentence("warning", week, shift.sentence, shift.link)
        for sighting in self.new_keys[:MOST_OF_A_KIND]:
            yield Sentence("info", week, sighting.sentence, sighting.link)
        for guard, reviewed in week.now["reviewed"].items():
            if reviewed and wilson_interval(unchanged := week.now["unchanged"][guard], reviewed)[0] > MOSTLY:
                text = f"“{reason_title(guard)}” is mostly a false alarm: {unchanged:,} of {reviewed:,} holds were"
                yield Sentence("info", week, f"{text} approved unchanged.", week.link(reason=guard))


class Summary:
    def __init__(self, weeks: list[VersionWeek]) -> None:
        self.weeks = weeks
        self.sections = [Section(week) for week in weeks if week.days]
        self.tallies = [tally for week in weeks for tally in week.own]

    @cached_property
    def now(self) -> Counts:
        return Counts.total(section.week.now for section in self.sections)

    @cached_property
    def before(self) -> Counts:
        return total([tally for week in self.weeks for tally in week.own if tally.day < week.monday])

    @property
    def opening(self) -> str:
        now, before = self.now, self.before
        if not now.jobs:
            return "No job was judged in this week."
        said = f"{counted(now.jobs, 'job')}, and {percent(now['jobs']['automatic'] / now.jobs)} needed no person"
        if before.jobs:
            said += f" (the week before: {before.jobs:,} and {percent(before['jobs']['automatic'] / before.jobs)})"
        if any(section.week.workflow.is_sample for section in self.sections):
            said += ", sample data included"
        broke = now["drift"]["any"]
        return f"{said}. {f'{broke:,}' if broke else 'None'} broke {'their' if broke > 1 else 'its'} contract."

    @cached_property
    def sentences(self) -> list[Sentence]:
        found = [*(sentence for section in self.sections for sentence in section.sentences()), *self._silences()]
        tones = ("error", "warning", "info")
        return sorted(found, key=lambda sentence: (sentence.about.workflow.is_sample, tones.index(sentence.tone)))

    def by_version(self) -> list[list[Sentence]]:
        groups = defaultdict(list)
        for sentence in self.sentences:
            groups[sentence.about.version.id].append(sentence)
        return list(groups.values())

    def _silences(self) -> Iterator[Sentence]:
        """A sender that has stopped breaks no contract either."""
        by_workflow = defaultdict(list)
        for week in self.weeks:
            by_workflow[week.workflow.id].append(week)
        for weeks in by_workflow.values():
            newest = weeks[0]
            if any(week.now.jobs for week in weeks) or timezone.localdate() < newest.monday + SILENT_AFTER:
                continue
            if (jobs := total(newest.of_workflow).jobs) >= LEAST_JOBS:
                text = f"No job came in, after {jobs:,} the week before."
                yield Sentence("warning", newest, text, newest.link_before(version=None))
