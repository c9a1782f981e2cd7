from datetime import date

from django import forms
from django.contrib import messages
from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from reviewqueue.accounts.access import require_superuser, user_of, workflows_for
from reviewqueue.insights.drift import figures
from reviewqueue.insights.drift.charts import day_chart
from reviewqueue.insights.drift.summary import Summary
from reviewqueue.insights.drift.week import WEEK, load_week, monday_of, queue_link, sunday_of
from reviewqueue.insights.sample_removal import remove_samples
from reviewqueue.insights.tally.rollup import catch_up
from reviewqueue.jobs.models import Job, Status
from reviewqueue.jobs.models.job import IN_A_TRAY
from reviewqueue.workflows.models import Workflow

FIRST_DAY = date(2000, 1, 1)


class Choice(forms.Form):
    week = forms.DateField(required=False)  # any day of it


@require_GET
def drift(request: HttpRequest) -> HttpResponse:
    visible, slug = workflows_for(user_of(request)), request.GET.get("workflow", "")
    listed = list(visible.only("slug", "name", "is_sample"))
    if slug and slug not in {workflow.slug for workflow in listed}:
        raise Http404
    workflows = visible.filter(slug=slug) if slug else visible
    today, choice = timezone.localdate(), Choice(request.GET)
    day = (choice.cleaned_data["week"] or today) if choice.is_valid() else today
    monday = monday_of(min(max(day, FIRST_DAY), today))
    catch_up()
    summary = Summary(load_week(workflows, monday))
    backlog = _backlog(workflows)

    def link(**filters: object) -> str:
        return queue_link(**{"workflow": slug, "since": monday, "until": sunday_of(monday), **filters})

    context = {
        "monday": monday,
        "sunday": sunday_of(monday),
        "earlier": monday - WEEK,
        "later": monday + WEEK if monday + WEEK <= today else None,
        "bad_week": bool(choice.errors),
        "slug": slug,
        "workflows": listed,
        "has_samples": any(workflow.is_sample for workflow in listed),
        "summary": summary,
        "sections": [(section, backlog.get(section.week.workflow.id, 0)) for section in summary.sections],
        "backlog": sum(backlog.values()),
        "backlog_link": queue_link(workflow=slug, status=Status.NEEDS_REVIEW),
        "headlines": figures.headlines(summary.now, summary.before, link),
        "chart": day_chart(summary.tallies, monday, link),
    }
    return render(request, "insights/drift.html", context)


def _backlog(workflows: QuerySet[Workflow]) -> dict[int, int]:
    waiting = Job.objects.filter(IN_A_TRAY, workflow__in=workflows, status=Status.NEEDS_REVIEW)
    return dict(waiting.values_list("workflow").annotate(Count("status")))


@require_POST
def remove_sample_data(request: HttpRequest) -> HttpResponse:
    require_superuser(request)
    remove_samples()
    messages.success(request, "The sample data is removed.")
    return redirect("drift")
