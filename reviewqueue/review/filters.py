"""The queue's filters. They live in the URL, so that a list can be shared, and `next` and bulk actions follow it."""

from datetime import date, datetime, time, timedelta
from functools import cached_property
from urllib.parse import urlencode

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import QueryDict
from django.utils import timezone

from reviewqueue.accounts.access import workflows_for
from reviewqueue.accounts.models import Role
from reviewqueue.jobs.models import Job, Status
from reviewqueue.jobs.models.job import HAS_ORIGIN, HAS_REASONS, IN_A_TRAY
from reviewqueue.review import search
from reviewqueue.review.tabs import TABS
from reviewqueue.workflows.models import Version, Workflow

AGES = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
ORIGINS = ("rule", "model", "template", "reviewer")


class Filters(forms.Form):
    tab = forms.ChoiceField(required=False, choices=[(name, name) for name in TABS])
    q = forms.CharField(required=False, max_length=200, label="Search")
    workflow = forms.CharField(required=False)
    version = forms.IntegerField(required=False, min_value=1)
    status = forms.ChoiceField(required=False, choices=Status.choices)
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
    def narrows(self) -> bool:
        """Whether the list may be shorter than its tab's count."""
        return bool(self.chosen.keys() - {"tab", "workflow"})

    @property
    def linked(self) -> list[tuple[str, str]]:
        """The chosen filters that have no menu. They come with links, as from the drift page."""
        return [
            (name, str(self.chosen[name])) for name in ("version", "status", "since", "until") if name in self.chosen
        ]

    def query(self, **changes: object) -> str:
        return urlencode({name: value for name, value in (self.chosen | changes).items() if value})

    def in_reach(self) -> QuerySet[Job]:
        jobs = Job.objects.all()
        return jobs if self.workflow_ids is None else jobs.filter(workflow_id__in=self.workflow_ids)

    def matching(self) -> QuerySet[Job]:
        """A filter that cannot be read matches nothing: a bulk action must never reach further than was meant."""
        if self.errors:
            return Job.objects.none()
        named = [name for name in self.chosen if name not in ("tab", "workflow")]
        return self.in_reach().filter(*(getattr(self, f"_by_{name}")(self.chosen[name]) for name in named))

    def _by_q(self, words: str) -> Q:
        return search.matching(words, self.workflow_ids)

    def _by_version(self, number: int) -> Q:
        scope = Q() if self.workflow_ids is None else Q(workflow_id__in=self.workflow_ids)
        return Q(version_id__in=list(Version.objects.filter(scope, number=number).values_list("id", flat=True)))

    def _by_status(self, status: str) -> Q:
        return Q(status=status) & (IN_A_TRAY if status == Status.NEEDS_REVIEW else Q())

    def _by_reason(self, guard: str) -> Q:
        return HAS_REASONS & Q(reasons__contains=[guard])

    def _by_origin(self, origin: str) -> Q:
        return HAS_ORIGIN & Q(origin=origin)

    def _by_assignee(self, name: str) -> Q:
        if name in ("me", "none"):
            return Q(assignee=self.user if name == "me" else None)
        return Q(assignee__in=list(User.objects.filter(username=name).values_list("id", flat=True)))

    def _by_age(self, age: str) -> Q:
        if age == "overdue":
            return IN_A_TRAY & Q(overdue_at__lt=timezone.now())
        return Q(created_at__lt=timezone.now() - AGES[age])

    def _by_since(self, day: date) -> Q:
        return Q(created_at__gte=timezone.make_aware(datetime.combine(day, time.min)))

    def _by_until(self, day: date) -> Q:
        return Q(created_at__lte=timezone.make_aware(datetime.combine(day, time.max)))
