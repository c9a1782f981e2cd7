from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from reviewqueue import config
from reviewqueue.accounts.access import require_role, user_of, workflows_for
from reviewqueue.accounts.models import Role
from reviewqueue.jobs.models import Job
from reviewqueue.jobs.states import Stale
from reviewqueue.operations import erasure, pulses
from reviewqueue.operations.figures import depths


def status(request: HttpRequest) -> HttpResponse:
    workflows = workflows_for(user_of(request), Role.ADMIN)
    if not (user_of(request).is_superuser or workflows.exists()):
        raise PermissionDenied
    alive = pulses.alive()
    context = {
        "depths": depths(workflows),
        "workers": [pulse for pulse in alive if pulse.queues],
        "scheduler": next((pulse for pulse in alive if pulse.name == pulses.SCHEDULER), None),
        "chat_model": config.chat_model(),
        "embedding_model": config.embedding_model(),
    }
    return render(request, "operations/status.html", context)


def erase(request: HttpRequest, id: UUID) -> HttpResponse:
    job = get_object_or_404(Job, id=id)
    require_role(user_of(request), job.workflow_id, Role.ADMIN)
    if request.method != "POST":
        return render(request, "operations/erase.html", {"job": job})
    try:
        erasure.erase(job, actor=user_of(request).username)
    except Stale as error:
        messages.error(request, f"Nothing was erased. {error}")
    else:
        messages.success(request, "The content is erased.")
    return redirect("item", job.id)
