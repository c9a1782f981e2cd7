import json
import shlex
from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from reviewqueue.accounts.access import user_of, workflows_for
from reviewqueue.accounts.models import Role
from reviewqueue.jobs.models import Job, Tray
from reviewqueue.review import bulk, claims, pending, tabs, team
from reviewqueue.review.filters import Filters
from reviewqueue.review.models import Action
from reviewqueue.review.reasons import common_reasons
from reviewqueue.review.tabs import TABS, Tab
from reviewqueue.review.templatetags.desk import capped
from reviewqueue.review.views.common import go, go_next, note

PAGE = 30
_LISTED = (
    *("workflow__name", "assignee__username", "pending__action", "status", "revision", "tray", "headline", "why"),
    *("origin", "urgent", "is_sample", "decided_by", "reject_reason"),
    *("created_at", "updated_at", "overdue_at", "decided_at", "erased_at"),
)


@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    user, now = user_of(request), timezone.now()
    filters = Filters(user, request.GET)
    counts = tabs.counts(user, filters.in_reach())
    tab = filters.named_tab or _first_with_work(counts)
    rows = _page(request, tab, filters)
    reviewed = set(workflows_for(user, Role.REVIEWER).values_list("id", flat=True))
    for job in rows:
        job.is_selectable = job.workflow_id in reviewed and job.tray in bulk.TRAYS
        job.is_overdue = bool(job.tray and job.overdue_at and job.overdue_at < now)
    reasons = [*common_reasons(tab.of(filters.in_reach())), filters.chosen.get("reason")]
    context = {
        "filters": filters,
        "query": filters.query(tab=tab.name),
        "tab": tab,
        "tabs": [
            (one, counts.get(one.name), filters.query(tab=one.name))
            for one in TABS.values()
            if one is tab or one.name != Tray.UNPOSTED or counts[one.name]
        ],
        "counts": counts,
        "is_new": not rows and not any(counts.values()) and not filters.in_reach().exists(),
        "first_job": _first_job(request, filters) if not rows else "",
        "rows": rows[:PAGE],
        "last": rows[PAGE - 1] if len(rows) > PAGE else None,
        "can_review": bool(reviewed),
        "can_select": any(job.is_selectable for job in rows[:PAGE]),
        "reasons": list(dict.fromkeys(filter(None, reasons))),
        "people": team.reviewers_of([one.id for one in filters.workflows]).values_list("username", flat=True),
        "undo": pending.latest(user),
        "now": now,
    }
    return render(request, "review/queue.html", context)


def _first_with_work(counts: dict[str, int]) -> Tab:
    return next((tab for tab in TABS.values() if tab.is_tray and counts[tab.name]), TABS[Tray.QUARANTINED])


def _page(request: HttpRequest, tab: Tab, filters: Filters) -> list[Any]:
    jobs = tab.of(filters.in_reach())
    with suppress(ValueError, Job.DoesNotExist):
        after = filters.in_reach().only("urgent", "created_at", "updated_at", "decided_at")
        jobs = jobs.filter(tab.after(after.get(id=UUID(request.GET.get("after", "")))))
    opened_by = claims.of_others(filters.user).filter(job=OuterRef("id")).values("user__username")
    ids = filters.first_matching(jobs, PAGE + 1)
    rows = Job.objects.filter(id__in=ids).select_related("workflow", "assignee", "pending").only(*_LISTED)
    found = {job.id: job for job in rows.annotate(opened_by=Subquery(opened_by))}
    return [found[id] for id in ids if id in found]


def _first_job(request: HttpRequest, filters: Filters) -> str:
    """A command that works as it is, but for the token."""
    shown = [one for one in filters.workflows if filters.workflow_ids is None or one.id in filters.workflow_ids]
    if not (workflow := next((one for one in shown if one.recipe.samples), None)):
        return ""
    body = min((json.dumps({"input": sample}) for sample in workflow.recipe.samples), key=len)
    url = request.build_absolute_uri(f"/api/v1/workflows/{workflow.slug}/jobs")
    headers = '-H "Authorization: Bearer $TOKEN" -H "Content-Type: application/json"'
    return f"curl {url} \\\n  {headers} \\\n  -d {shlex.quote(body)}"


def _listed(filters: Filters) -> QuerySet[Job]:
    return filters.matching((filters.named_tab or TABS["all"]).of(filters.in_reach()))


@require_safe
def count(request: HttpRequest) -> HttpResponse:
    """How many a bulk action would reach. Asked for when needed, so that the list never waits for it."""
    filters = Filters(user_of(request), request.GET, Role.REVIEWER)
    return HttpResponse(capped(bulk.waiting(_listed(filters))[: tabs.COUNT_LIMIT].count()))


@require_safe
def next_item(request: HttpRequest) -> HttpResponse:
    filters = Filters(user_of(request), request.GET, Role.REVIEWER)
    tab = filters.named_tab or _first_with_work(tabs.counts(filters.user, filters.in_reach()))
    return go_next(request, tab.name if tab.is_tray else "")


class Selection(forms.Form):
    action = forms.ChoiceField(choices=Action.choices)
    everything = forms.BooleanField(required=False)
    seen_at = forms.DateTimeField()  # what arrived or changed after the list was drawn is left alone


@require_POST
def decide_many(request: HttpRequest) -> HttpResponse:
    filters, form = Filters(user_of(request), request.GET, Role.REVIEWER), Selection(request.POST)
    if not filters.workflows:
        raise PermissionDenied
    try:
        ids = [UUID(id) for id in request.POST.getlist("item")]
    except ValueError:
        return HttpResponseBadRequest()
    if not form.is_valid():
        return HttpResponseBadRequest()
    action, reason = Action(form.cleaned_data["action"]), note(request, "reason")
    if action == Action.REJECT and not reason:
        messages.error(request, "Nothing was rejected: give a reason first.")
        return go(request, "queue")
    jobs = _listed(filters).filter(updated_at__lte=form.cleaned_data["seen_at"])
    jobs = jobs if form.cleaned_data["everything"] else jobs.filter(id__in=ids)
    report = bulk.decide(filters.user, jobs, action, reason)
    said = [f"{action.label}: {report.accepted}."]
    said += [f"Skipped {count} {why}." for why, count in report.skipped.items()]
    if report.more:
        said.append(f"One action takes the oldest {bulk.LIMIT:,}; repeat it for the rest.")
    messages.add_message(request, messages.WARNING if report.skipped else messages.SUCCESS, " ".join(said))
    return go(request, "queue")
