"""Everything but approving that a reviewer can do to one item."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import render
from django.views.decorators.http import require_POST

from reviewqueue.accounts.access import user_of
from reviewqueue.accounts.models import Role
from reviewqueue.documents.document import Unreadable
from reviewqueue.jobs import decisions
from reviewqueue.jobs.intake import Rejected
from reviewqueue.jobs.models import Job, Status
from reviewqueue.jobs.states import Stale, record
from reviewqueue.review import claims, pending, splitting, team
from reviewqueue.review.models import Action, Pending
from reviewqueue.review.views.common import go, go_next, job_for, note, nowhere_to_go
from reviewqueue.review.views.item import DRAFT, activity, refusal, show


@require_POST
def reject(request: HttpRequest, pk: UUID) -> HttpResponse:
    (job, role), reason = job_for(request, pk, Role.REVIEWER), note(request, "reason")
    if not reason:
        return show(request, job, role, notice="Not rejected yet: give a reason.", reason="")
    wanted = Pending(job_id=job.id, stamp=job.stamp, action=Action.REJECT, reason=reason)
    if request.POST.get("stamp") != str(job.stamp) or not pending.begin(user_of(request), [wanted]):
        return show(request, job, role, notice=refusal(job, request), reason=reason)
    messages.warning(request, nowhere_to_go(job))
    return go_next(request, job.tray, job) if job.tray else go(request, "item", job.id)


@require_POST
def undo(request: HttpRequest, batch: UUID) -> HttpResponse:
    taken_back = pending.undo(user_of(request), batch)
    if not taken_back:
        messages.warning(request, "It is too late to undo that. You can still correct it under Done.")
        return go(request, "queue")
    decision = taken_back[0]
    messages.success(request, "Undone. Nothing was sent.")
    if decision.in_bulk:
        return go(request, "queue")
    if decision.typed:
        request.session[DRAFT] = {"job": str(decision.job_id), "form": decision.typed, "remember": decision.remember}
    return go(request, "item", decision.job_id)


def _lock_as_seen(request: HttpRequest, job: Job) -> None:
    """For what takes effect at once. The conditional move then catches any change since the job was read."""
    pending.lock(job.id)
    is_busy = Pending.objects.filter(job=job).exists() or claims.rival(job, user_of(request))
    if is_busy or request.POST.get("stamp") != str(job.stamp) or job.status != Status.NEEDS_REVIEW:
        raise Stale("Someone else has this item open, or has changed it.")


@require_POST
def rerun(request: HttpRequest, pk: UUID) -> HttpResponse:
    job, _ = job_for(request, pk, Role.REVIEWER)
    try:
        with transaction.atomic():
            _lock_as_seen(request, job)
            decisions.rerun(job, actor=user_of(request).username)
    except Stale as error:
        messages.warning(request, f"Nothing was changed. {error}")
    return go(request, "item", job.id)


@require_POST
def split(request: HttpRequest, pk: UUID) -> HttpResponse:
    job, _ = job_for(request, pk, Role.REVIEWER)
    chosen = request.POST.getlist("start")
    starts = [page for page in range(1, len(job.file.pages) if job.has_file else 0) if str(page) in chosen]
    if not starts:
        messages.warning(request, "Nothing was split: tick each page on which a new document begins.")
        return go(request, "item", job.id)
    try:
        with transaction.atomic():
            _lock_as_seen(request, job)
            parts = splitting.split(job, starts, actor=user_of(request).username)
    except (Stale, Unreadable, Rejected) as error:
        messages.warning(request, f"Nothing was split. {error}")
    else:
        messages.success(request, f"Split into {len(parts)} documents. Each is now read by itself.")
    return go(request, "item", job.id)


@require_POST
def skip(request: HttpRequest, pk: UUID) -> HttpResponse:
    job, _ = job_for(request, pk, Role.REVIEWER)
    claims.release(job.id, user_of(request))
    return go_next(request, job.tray, job)


@require_POST
def claim(request: HttpRequest, pk: UUID) -> HttpResponse:
    """The open page's heartbeat, or with `force` a take-over."""
    (job, _), user = job_for(request, pk, Role.REVIEWER), user_of(request)
    claims.take(job.id, user, force="force" in request.POST)
    if not request.htmx:  # type: ignore[attr-defined]
        return go(request, "item", job.id)
    return render(request, "review/item/rival.html", {"job": job, "rival": claims.rival(job, user), "can_act": True})


@require_POST
def posted(request: HttpRequest, pk: UUID) -> HttpResponse:
    job, _ = job_for(request, pk, Role.REVIEWER)
    if not pending.mark_posted(job, user_of(request)):
        return go(request, "item", job.id)
    messages.success(request, "Ticked off as posted.")
    return go_next(request, job.tray, job)


@require_POST
def assign(request: HttpRequest, pk: UUID) -> HttpResponse:
    (job, role), name = job_for(request, pk, Role.REVIEWER), note(request, "assignee")
    assignee = team.reviewers_of([job.workflow_id]).filter(username=name).first()
    if name and not assignee:
        return HttpResponseBadRequest("Only a reviewer of this workflow can be assigned.")
    team.assign(job, assignee, actor=user_of(request).username)
    return _activity(request, job, role)


@require_POST
def comment(request: HttpRequest, pk: UUID) -> HttpResponse:
    (job, role), text = job_for(request, pk, Role.REVIEWER), note(request, "text")
    if text and not job.erased_at:
        record(job, "comment", user_of(request).username, text=text)
    return _activity(request, job, role)


def _activity(request: HttpRequest, job: Job, role: Role) -> HttpResponse:
    """With htmx only this part is drawn again, so that an edit in progress stays."""
    if request.htmx:  # type: ignore[attr-defined]
        return render(request, "review/item/activity.html", activity(job, role))
    return go(request, "item", job.id)
