from collections import Counter

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import F
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from reviewqueue.accounts.access import require_any, require_workflow
from reviewqueue.accounts.models import Role
from reviewqueue.documents.document import MAX_FILE_BYTES
from reviewqueue.jobs.intake import Rejected, Submission
from reviewqueue.jobs.models import Status
from reviewqueue.setup import by_hand
from reviewqueue.setup.forms.generated import InputForm
from reviewqueue.workflows.models import Workflow
from reviewqueue.workflows.versions import compiled

LISTED = 100


def choose(request: HttpRequest) -> HttpResponse:
    workflows = require_any(request, Role.REVIEWER)
    if len(workflows) == 1:
        return redirect("submit", workflows[0].slug)
    return render(request, "setup/submit_choice.html", {"workflows": workflows})


def submit(request: HttpRequest, slug: str) -> HttpResponse:
    return _page(request, require_workflow(request, slug, Role.REVIEWER))


@require_POST
def add_typed(request: HttpRequest, slug: str, lot: str) -> HttpResponse:
    workflow = require_workflow(request, slug, Role.REVIEWER)
    form = InputForm(compiled(workflow.live_id).guard, request.POST)
    try:
        if form.is_valid():
            by_hand.add(workflow, lot, Submission(form.value))
            return redirect(reverse("lot", args=[slug, lot], query={"open": "1"}))
    except Rejected as error:
        form.add_error(None, str(error))
    return _page(request, workflow, form=form)


@require_POST
def add_files(request: HttpRequest, slug: str, lot: str) -> HttpResponse:
    """The page's script sends files one by one and asks for JSON; without it they come together."""
    workflow, refused = require_workflow(request, slug, Role.REVIEWER), []
    for file in request.FILES.getlist("file"):
        try:
            by_hand.add(workflow, lot, Submission(file=by_hand.read_upload(file)))
        except Rejected as error:
            refused.append({"name": file.name, "reason": error.reason})
    if not request.accepts("text/html"):
        return JsonResponse({"refused": refused})
    for file_refused in refused:
        messages.error(request, "{name} was not added. {reason}".format(**file_refused))
    return redirect("lot", slug, lot)


@require_POST
def add_table(request: HttpRequest, slug: str) -> HttpResponse:
    workflow = require_workflow(request, slug, Role.REVIEWER)
    if not (files := request.FILES.getlist("table")):
        return _page(request, workflow, table_errors=["Choose a file."])
    try:
        lot, added = by_hand.add_table(workflow, files[0])
    except ValidationError as error:
        return _page(request, workflow, table_errors=error.messages)
    if not added:
        messages.info(request, "These rows were added before, so nothing was added again.")
    return redirect("lot", slug, lot)


def progress(request: HttpRequest, slug: str, lot: str) -> HttpResponse:
    workflow = require_workflow(request, slug, Role.REVIEWER)
    jobs = by_hand.jobs_of(workflow, lot)
    counts = Counter(jobs.values_list("status", flat=True))
    listed = jobs.order_by("created_at", "id").values("id", "status", "headline", "why", name=F("file__name"))[:LISTED]
    if "open" in request.GET and counts == {Status.NEEDS_REVIEW: 1}:
        item = reverse("item", args=[listed[0]["id"]])
        return HttpResponseClientRedirect(item) if request.headers.get("HX-Request") else redirect(item)
    context = {
        "workflow": workflow,
        "jobs": listed,
        "total": counts.total(),
        "done": counts.total() - counts[Status.QUEUED] - counts[Status.RUNNING],
        "held": counts[Status.NEEDS_REVIEW],
    }
    return render(request, "setup/progress.html" if request.headers.get("HX-Request") else "setup/lot.html", context)


def _page(request: HttpRequest, workflow: Workflow, **given: object) -> HttpResponse:
    form = InputForm(compiled(workflow.live_id).guard)
    columns, needed = by_hand.table_columns(form)
    context = {
        "workflow": workflow,
        "lot": by_hand.new_lot(),
        "form": form,
        "needed": [columns[name] for name in needed],
        "optional": [title for name, title in columns.items() if name not in needed],
        "takes_files": workflow.recipe.from_document is not None,
        "max_bytes": MAX_FILE_BYTES,
    }
    return render(request, "setup/submit.html", context | given)
