from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from guards.kinds import NAMES
from reviewqueue.accounts.access import require_any, require_superuser, require_workflow, user_of
from reviewqueue.accounts.models import Role
from reviewqueue.delivery.models import Delivery
from reviewqueue.setup.editing import delete_unused, save_draft
from reviewqueue.setup.forms.generated import SettingsForm
from reviewqueue.setup.forms.workflow import NameForm, NewWorkflowForm
from reviewqueue.workflows.kinds import get_recipe
from reviewqueue.workflows.versions import create_workflow


def workflows(request: HttpRequest) -> HttpResponse:
    failed = Delivery.objects.filter(workflow=OuterRef("id"), status=Delivery.Status.FAILED).exclude(body="")
    listed = require_any(request, Role.ADMIN).select_related("live").defer("live__settings")
    return render(request, "setup/workflows.html", {"workflows": listed.annotate(has_failed=Exists(failed))})


def choose_kind(request: HttpRequest) -> HttpResponse:
    require_superuser(request)
    return render(request, "setup/kinds.html", {"recipes": {kind: get_recipe(kind) for kind in NAMES}})


def create(request: HttpRequest, kind: str) -> HttpResponse:
    require_superuser(request)
    if kind not in NAMES:
        raise Http404
    recipe, data = get_recipe(kind), request.POST or None
    form, settings = NewWorkflowForm(data), SettingsForm(kind, recipe.starter_settings, data)
    if form.is_valid() and settings.is_valid():
        workflow = create_workflow(
            kind=kind, settings=settings.value, actor=user_of(request).username, **form.cleaned_data
        )
        messages.success(request, f"{workflow} is live. Try a sample here, or add its first item.")
        return redirect("version", workflow.slug, 1)
    return render(request, "setup/new_workflow.html", {"recipe": recipe, "form": form, "settings": settings})


def edit(request: HttpRequest, slug: str, number: int | None = None) -> HttpResponse:
    """Starts from the live version, or from the one numbered."""
    workflow, user, data = require_workflow(request, slug, Role.ADMIN), user_of(request), request.POST or None
    base = get_object_or_404(workflow.versions, **({"number": number} if number else {"id": workflow.live_id}))
    form = NameForm(data, initial={"name": workflow.name})
    settings = SettingsForm(workflow.kind, base.settings, data, may_choose_model=user.is_superuser)
    if form.is_valid() and settings.is_valid():
        if draft := save_draft(base, form.cleaned_data["name"], settings.value, actor=user.username):
            return redirect("version", slug, draft.number)
        messages.success(request, "Saved. No setting changed, so there is no new version.")
        return redirect(request.path)
    context = {"workflow": workflow, "base": base, "form": form, "settings": settings}
    context["may_delete"] = user.is_superuser and not workflow.jobs.exists()
    return render(request, "setup/settings.html", context)


@require_POST
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    workflow = require_workflow(request, slug, Role.ADMIN)
    require_superuser(request)
    if delete_unused(workflow):
        messages.success(request, f"{workflow} is deleted.")
    else:
        messages.error(request, f"{workflow} has jobs, so it stays.")
    return redirect("workflows")
