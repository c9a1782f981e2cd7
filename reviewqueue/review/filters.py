"""The queue's filters. They live in the URL, so that a list can be shared, and `next` and bulk actions follow it."""

from datetime import date, datetime, time, timedelta
from functools import cached_property
from urllib.parse import urlencode
from uuid import UUID

from django import forms
from django.contrib.auth.models import User
from django.db.models import BooleanField, ExpressionWrapper, OuterRef, Q, QuerySet, Subquery
from django.db.models.fields.json import KT
from django.http import QueryDict
from django.utils import timezone

from reviewqueue.accounts.access import workflows_for
from reviewqueue.accounts.models import Role
from reviewqueue.jobs.models import Event, Job, Status, Tray
from reviewqueue.jobs.models.job import HAS_REASONS, IN_A_TRAY
from reviewqueue.review import search
from reviewqueue.review.tabs import TABS, Tab
from reviewqueue.workflows.models import Version, Workflow

AGES = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
NEAR_ROWS = 20  # looked at for each one that is wanted
ORIGINS = ("rule", "model", "template", "reviewer")
_AUDITS = Event.objects.filter(job=OuterRef("id")).alias(tray=KT("data__tray")).filter(tray=Tray.AUDIT)
# Not EXISTS, for which PostgreSQL would read all events once instead of a few jobs' own.
_AUDITED = Q(tray=Tray.AUDIT) | ~Q(decided_by="") & Q(id=Subquery(_AUDITS.values("job")[:1]))
# What the drift page's figures count.
OUTCOMES = {
    "automatic": Q(attempt__verdict="pass") & (Q(status=Status.APPROVED, decided_by="") | _AUDITED),
    "held": Q(attempt__verdict="hold"),
    "fallback": Q(attempt__fallback=True),
    "decided": ~Q(decided_by=""),
    "audited": _AUDITED,
}


class Filters(forms.Form):
    tab = forms.ChoiceField(required=False, choices=[(name, name) for name in TABS])
    q = forms.CharField(required=False, max_length=200, label="Search")
    workflow = forms.CharField(required=False)
    version = forms.IntegerField(required=False, min_value=1)
    status = forms.ChoiceField(required=False, choices=Status.choices)
    outcome = forms.ChoiceField(required=False, choices=[(name, name) for name in OUTCOMES])
    reason = forms.CharField(required=False, max_length=60)
    origin = forms.ChoiceField(required=False, choices=[(origin, origin.capitalize()) for origin in ORIGINS])
    assignee = forms.CharField(required=False)
    age = forms.ChoiceField(
        required=False,
        choices=[("overdue", "Overdue"), ("hour", "Over an hour"), ("day", "Over a day"), ("week", "Over a week")],
    )
    since = forms.DateField(required=False)
    until = forms.DateField(required=False)

    def __init__(self, user: User, query: QueryDict, role: Role = Role.VIEWER) -> None:
        super().__init__(query)
        self.user, self.role = user, role
        self.full_clean()
        self.chosen = {name: value for name, value in self.cleaned_data.items() if value}

    @cached_property
    def workflows(self) -> list[Workflow]:
        return list(workflows_for(self.user, self.role).only("slug", "name", "kind"))

    @cached_property
    def workflow_ids(self) -> list[int] | None:
        """None stands for all of them, which needs no condition."""
        if slug := self.chosen.get("workflow"):
            return [workflow.id for workflow in self.workflows if workflow.slug == slug]
        return None if self.user.is_superuser else [workflow.id for workflow in self.workflows]

    @property
    def named_tab(self) -> Tab | None:
        """A search looks everywhere, unless a tab is named."""
        return TABS.get(self.chosen.get("tab", "all" if "q" in self.chosen else ""))

    @property
    def narrows(self) -> bool:
        """Whether the list may be shorter than its tab's count."""
        return bool(self.chosen.keys() - {"tab", "workflow"})

    @property
    def linked(self) -> list[tuple[str, str]]:
        """The chosen filters that have no menu. They come with links, as from the drift page."""
        return [
            (name, str(self.chosen[name]))
            for name in ("version", "status", "outcome", "since", "until")
            if name in self.chosen
        ]

    def query(self, **changes: object) -> str:
        return urlencode({name: value for name, value in (self.chosen | changes).items() if value})

    def in_reach(self) -> QuerySet[Job]:
        jobs = Job.objects.all()
        return jobs if self.workflow_ids is None else jobs.filter(workflow_id__in=self.workflow_ids)

    def matching(self, jobs: QuerySet[Job]) -> QuerySet[Job]:
        """A filter that cannot be read matches nothing: a bulk action must never reach further than was meant."""
        words = search.matching(self.chosen["q"], self.workflow_ids) if "q" in self.chosen else Q()
        return jobs.none() if self.errors else jobs.filter(self._condition & words)

    def first_matching(self, ordered: QuerySet[Job], count: int) -> list[UUID]:
        """Words and reasons cluster in a list in ways that PostgreSQL cannot know, so it would collect and sort
        50,000 matches where the first rows would do. Those are tried first; only then is an index asked."""
        if self.chosen.keys() & {"q", "reason"} and not self.errors:
            words = search.has_words(self.chosen["q"]) if "q" in self.chosen else Q()
            tested = ordered.annotate(matches=ExpressionWrapper(self._condition & words, BooleanField()))
            found = [id for id, matches in tested.values_list("id", "matches")[: count * NEAR_ROWS] if matches]
            if len(found) >= count:
                return found[:count]
        return list(self.matching(ordered).values_list("id", flat=True)[:count])

    @cached_property
    def _condition(self) -> Q:
        named = [name for name in self.chosen if name not in ("tab", "workflow", "q")]
        return Q(*(getattr(self, f"_by_{name}")(self.chosen[name]) for name in named))

    def _by_version(self, number: int) -> Q:
        scope = Q() if self.workflow_ids is None else Q(workflow_id__in=self.workflow_ids)
        return Q(version_id__in=list(Version.objects.filter(scope, number=number).values_list("id", flat=True)))

    def _by_status(self, status: str) -> Q:
        return Q(status=status) & (IN_A_TRAY if status == Status.NEEDS_REVIEW else Q())

    def _by_outcome(self, outcome: str) -> Q:
        return OUTCOMES[outcome]

    def _by_reason(self, guard: str) -> Q:
        return HAS_REASONS & Q(reasons__contains=[guard])

    def _by_origin(self, origin: str) -> Q:
        return Q(origin=origin)

    def _by_assignee(self, name: str) -> Q:
        if name in ("me", "none"):
            return Q(assignee=self.user if name == "me" else None)
        return Q(assignee__in=list(User.objects.filter(username=name).values_list("id", flat=True)))

    def _by_age(self, age: str) -> Q:
        if age == "overdue":
            # In a tray's tab that goes without saying, and saying it would make PostgreSQL expect too few rows.
            waits = IN_A_TRAY if self.named_tab and not self.named_tab.is_tray else Q()
            return waits & Q(overdue_at__lt=timezone.now())
        return Q(created_at__lt=timezone.now() - AGES[age])

    def _by_since(self, day: date) -> Q:
        return Q(created_at__gte=timezone.make_aware(datetime.combine(day, time.min)))

    def _by_until(self, day: date) -> Q:
        return Q(created_at__lte=timezone.make_aware(datetime.combine(day, time.max)))
