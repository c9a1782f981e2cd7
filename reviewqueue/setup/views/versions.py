import json
from collections import defaultdict

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from guards.cases import explain
from reviewqueue.accounts.access import require_workflow, user_of
from reviewqueue.accounts.models import Role
from reviewqueue.jobs.wording import in_plain_words, title_in
from reviewqueue.llm.client import ModelUnavailable
from reviewqueue.setup.changes import changes
from reviewqueue.setup.forms.trial import TrialForm
from reviewqueue.setup.trials import try_file, try_input
from reviewqueue.workflows.kinds import Json
from reviewqueue.workflows.models import Activation, Version
from reviewqueue.workflows.versions import activate


def versions(request: HttpRequest, slug: str) -> HttpResponse:
    workflow = require_workflow(request, slug, Role.ADMIN)
    listed = workflow.versions.defer("settings").annotate(last_live=Max("activations__created_at")).order_by("-number")
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    return render(request, "setup/versions.html", {"workflow": workflow, "page": page})


def version(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """A POST tries a sample."""
    shown = _version(request, slug, number)
    workflow, is_live = shown.workflow, shown.id == shown.workflow.live_id
    others = Activation.objects.filter(version__workflow=workflow).exclude(version=shown)
    # For the live version, the one that it replaced; for any other, the live one.
    base = (latest := others.order_by("id").last()) and latest.version
    form = TrialForm(shown, request.POST or None, request.FILES)
    context = {
        "workflow": workflow,
        "version": shown,
        "is_live": is_live,
        "was_live": shown.activations.exists(),
        "base": base,
        "changes": list(changes(workflow.kind, base.settings if base else shown.settings, shown.settings)),
        "form": form,
        "trial": _trial(shown, form) if form.is_valid() else None,
    }
    return render(request, "setup/version.html", context)


@require_POST
def make_live(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    chosen = _version(request, slug, number)
    if chosen.id != chosen.workflow.live_id:
        activate(chosen, actor=user_of(request).username)
    messages.success(request, f"Version {number} is live. Jobs that came in earlier keep their version.")
    return redirect("version", slug, number)


def _version(request: HttpRequest, slug: str, number: int) -> Version:
    return get_object_or_404(require_workflow(request, slug, Role.ADMIN).versions, number=number)


def _trial(version: Version, form: TrialForm) -> Json | None:
    try:
        outcome = try_file(version, bytes(form.documents[0].data)) if form.documents else try_input(version, form.value)
    except (ModelUnavailable, ValueError) as error:
        form.add_error(None, explain(error))
        return None
    output = outcome.verdict.output
    fields = output if isinstance(output, dict) else {"result": outcome.proposal.output}
    schema, said = form.guard.contract.schema, defaultdict(list)
    for finding in outcome.findings:
        name = finding.field if finding.field in fields else None
        said[name].append(in_plain_words(finding, schema, under_its_field=bool(name)))
    return {
        "passed": outcome.verdict.passed,
        "is_reviewed": version.workflow.recipe.always_review or form.guard.settings.review_all,
        "findings": said[None],
        "fields": [
            (title_in(schema, name), _shown(value), outcome.origins.get(name), said[name])
            for name, value in fields.items()
        ],
    }


def _shown(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
