"""Proving a version before it goes live. The version's page loads `proof`, and each part renews itself."""

import json
from collections.abc import Iterator

from django import forms
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from reviewqueue.accounts.access import require_workflow, user_of
from reviewqueue.accounts.models import Role
from reviewqueue.insights import shadow
from reviewqueue.insights.models import ShadowRun
from reviewqueue.insights.replay import replay
from reviewqueue.insights.saved import DECIDED, judged_jobs, newest_first
from reviewqueue.insights.shadow_report import report
from reviewqueue.workflows.kinds import Json
from reviewqueue.workflows.models import Version, Workflow

FIRST_SECONDS, LONGER_SECONDS = 2, 30


class ShadowForm(forms.Form):
    inputs = forms.ChoiceField(choices=[("past", "Past jobs"), ("live", "New jobs, as they come in")])
    size = forms.IntegerField(label="How many", initial=50, min_value=1, max_value=shadow.MOST_INPUTS)


@require_GET
def proof(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    version, longer = _version(request, slug, number), "longer" in request.GET
    replayed = replay(version, seconds=LONGER_SECONDS if longer else FIRST_SECONDS)
    context = _shadow_context(version, ShadowForm()) | {"replay": replayed, "longer": longer}
    return render(
        request, "insights/proof.html" if request.headers.get("HX-Request") else "insights/proof_page.html", context
    )


@require_http_methods(["GET", "POST"])
def shadow_run(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    version, form = _version(request, slug, number), ShadowForm()
    if "stop" in request.POST:
        shadow.stop(version)
    elif request.method == "POST" and (form := ShadowForm(request.POST)).is_valid():
        chosen = form.cleaned_data
        shadow.start(version, chosen["size"], live_inputs=chosen["inputs"] == "live", actor=user_of(request).username)
    if not request.headers.get("HX-Request"):
        return redirect("proof", slug, number)
    return render(request, "insights/shadow.html", _shadow_context(version, form))


def _version(request: HttpRequest, slug: str, number: int) -> Version:
    return get_object_or_404(require_workflow(request, slug, Role.ADMIN).versions, number=number)


def _shadow_context(version: Version, form: ShadowForm) -> Json:
    run = ShadowRun.objects.filter(version=version).first()
    return {"workflow": version.workflow, "version": version, "form": form, "shadow": run and report(run)}


@require_GET
def cases(request: HttpRequest, slug: str) -> StreamingHttpResponse:
    """The jobs that a person decided or, with `?all`, every job that has been judged."""
    lines = _case_lines(require_workflow(request, slug, Role.ADMIN), everything="all" in request.GET)
    headers = {"Content-Disposition": f'attachment; filename="{slug}-cases.jsonl"'}
    return StreamingHttpResponse(lines, content_type="application/jsonl", headers=headers)


def _case_lines(workflow: Workflow, *, everything: bool) -> Iterator[str]:
    jobs, settings = judged_jobs(workflow), {}
    for saved in newest_first(jobs if everything else jobs.filter(DECIDED)):
        if saved.version_id not in settings:
            settings[saved.version_id] = workflow.versions.get(id=saved.version_id).settings
        yield json.dumps(saved.as_case(workflow, settings[saved.version_id])) + "\n"
