from collections.abc import Iterator

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Max
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from reviewqueue.accounts.access import require_role, require_workflow, user_of, workflows_for
from reviewqueue.accounts.models import Role
from reviewqueue.setup.exports import batches, records
from reviewqueue.setup.exports.formats import csv_lines, json_lines

MEDIA_TYPES = {"csv": "text/csv; charset=utf-8", "jsonl": "application/jsonl"}


class PeriodForm(forms.Form):
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))


def choose(request: HttpRequest) -> HttpResponse:
    workflows = workflows_for(user_of(request)).annotate(last_batch=Max("batches__number")).order_by("name", "id")
    if len(workflows) == 1:
        return redirect("export", workflows[0].slug)
    return render(request, "setup/export_choice.html", {"workflows": workflows})


def export(request: HttpRequest, slug: str) -> HttpResponse:
    workflow = require_workflow(request, slug, Role.VIEWER)
    if request.headers.get("HX-Request"):  # counting reads every decided job, so the page does not wait for it
        due = ", ".join(f"{count:,} {change}" for change, count in batches.count_due(workflow).items())
        return HttpResponse(f"{due}, in no batch yet" if due else "Nothing is waiting for a batch.")
    context = {
        "workflow": workflow,
        "may_batch": require_role(user_of(request), workflow.id, Role.VIEWER) >= Role.REVIEWER,
        "page": Paginator(workflow.batches.order_by("-number"), 20).get_page(request.GET.get("page")),
        "form": PeriodForm(request.GET),
    }
    return render(request, "setup/export.html", context)


def results(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    workflow = require_workflow(request, slug, Role.VIEWER)
    if not (period := PeriodForm(request.GET)).is_valid():
        return export(request, slug)
    limits = {
        "decided_at__date__gte": period.cleaned_data["since"],
        "decided_at__date__lte": period.cleaned_data["until"],
    }
    jobs = records.results_of(workflow).filter(**{name: day for name, day in limits.items() if day})
    found = records.result_records(jobs)
    is_csv = format == "csv"
    lines = csv_lines(found, records.RESULT_COLUMNS, records.fields_in(workflow, jobs)) if is_csv else json_lines(found)
    return _download(lines, f"{slug}-{timezone.localdate()}", format)


@require_POST
def make_batch(request: HttpRequest, slug: str) -> HttpResponse:
    workflow = require_workflow(request, slug, Role.REVIEWER)
    if made := batches.make_batch(workflow, actor=user_of(request).username):
        messages.success(request, f"Batch {made.number} is ready to download.")
    else:
        messages.info(request, "Nothing has changed since the last batch.")
    return redirect("export", slug)


def batch(request: HttpRequest, slug: str, number: int, format: str) -> HttpResponseBase:
    made = get_object_or_404(require_workflow(request, slug, Role.VIEWER).batches, number=number)
    found = records.batch_records(made)
    lines = csv_lines(found, records.BATCH_COLUMNS, made.fields) if format == "csv" else json_lines(found)
    return _download(lines, f"{slug}-batch-{made.number}", format)


def _download(lines: Iterator[str], name: str, format: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{format}")}
    return StreamingHttpResponse(lines, content_type=MEDIA_TYPES[format], headers=headers)
