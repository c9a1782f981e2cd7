"""A week of tallies for each workflow and version, beside the week before."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from urllib.parse import urlencode

from django.db.models import QuerySet

from reviewqueue.insights.models import Tally
from reviewqueue.insights.tally.counts import Counts
from reviewqueue.workflows.models import Version, Workflow

WEEK = timedelta(weeks=1)


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def sunday_of(monday: date) -> date:
    return monday + timedelta(days=6)


def total(tallies: list[Tally]) -> Counts:
    return Counts.total(tally.counts for tally in tallies)


def queue_link(**filters: object) -> str:
    return "/?" + urlencode({name: value for name, value in {"tab": "all", **filters}.items() if value})


@dataclass(frozen=True)
class VersionWeek:
    version: Version
    monday: date
    of_workflow: list[Tally]  # of all its versions, in both weeks, oldest first

    @property
    def workflow(self) -> Workflow:
        return self.version.workflow

    @property
    def title(self) -> str:
        return f"{self.workflow.name}, version {self.version.number}"

    @cached_property
    def own(self) -> list[Tally]:
        return [tally for tally in self.of_workflow if tally.version_id == self.version.id]

    @cached_property
    def days(self) -> list[Tally]:
        return [tally for tally in self.own if tally.day >= self.monday]

    @cached_property
    def now(self) -> Counts:
        return total(self.days)

    @cached_property
    def is_new(self) -> bool:
        """Whether the week before has to be that of other versions."""
        return len(self.own) == len(self.days)

    @cached_property
    def before(self) -> Counts:
        return total([tally for tally in (self.of_workflow if self.is_new else self.own) if tally.day < self.monday])

    def leading_up_to(self, day: date) -> list[Tally]:
        """The workflow's earlier days, and what older versions have done since."""
        return [tally for tally in self.of_workflow if tally.day < day or tally.version_id < self.version.id]

    def link(self, **filters: object) -> str:
        days = {"since": self.monday, "until": sunday_of(self.monday)}
        return queue_link(**{"workflow": self.workflow.slug, "version": self.version.number, **days, **filters})

    def link_before(self, **filters: object) -> str:
        days = {"since": self.monday - WEEK, "until": sunday_of(self.monday - WEEK)}
        return self.link(**{"version": None if self.is_new else self.version.number, **days, **filters})

    @property
    def path(self) -> str:
        return f"/drift/?week={self.monday}&workflow={self.workflow.slug}"


def load_week(workflows: QuerySet[Workflow], monday: date) -> list[VersionWeek]:
    """Each version with anything in either week: by workflow, real ones first, then newest first."""
    versions = Version.objects.filter(workflow__in=workflows)
    tallies = list(
        Tally.objects.filter(version__in=versions, day__gte=monday - WEEK, day__lt=monday + WEEK).order_by("day", "id")
    )
    active = versions.filter(id__in={tally.version_id for tally in tallies}).select_related("workflow")
    order = ("workflow__is_sample", "workflow__name", "workflow_id", "-number")
    by_id = {version.id: version for version in active.defer("settings").order_by(*order)}
    by_workflow = defaultdict(list)
    for tally in tallies:
        if version := by_id.get(tally.version_id):  # unless it was deleted a moment ago
            tally.version = version
            by_workflow[version.workflow_id].append(tally)
    return [VersionWeek(version, monday, by_workflow[version.workflow_id]) for version in by_id.values()]
