"""The item page, and approving from it."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from reviewqueue.accounts.access import user_of
from reviewqueue.accounts.models import Role
from reviewqueue.documents.document import Page, Word
from reviewqueue.documents.media import PDF, TIFF
from reviewqueue.jobs import decisions
from reviewqueue.jobs.models import Job, SourceFile, Status, Tray
from reviewqueue.review import claims, highlights, pending, team
from reviewqueue.review.editing.sheet import Sheet
from reviewqueue.review.filters import Filters
from reviewqueue.review.history import history
from reviewqueue.review.models import Action, Pending
from reviewqueue.review.views.common import go, go_next, job_for, nowhere_to_go

DRAFT = "undone_draft"  # in the session, between an undo and the page that it returns to
STALE = "Nothing was changed: this item was decided or changed after you opened it. What you typed is kept below."
TAKEN = "Nothing was changed: someone else has this item open. What you typed is kept below."
UNSEEN = "Not approved yet: the checks have something new to say. Approve again to overrule them."
UNUSABLE = "Not approved yet: this cannot go out as it is. Mend what is marked."


@require_http_methods(["GET", "HEAD", "POST"])
def item(request: HttpRequest, pk: UUID) -> HttpResponse:
    job, role = job_for(request, pk, Role.REVIEWER if request.method == "POST" else Role.VIEWER)
    if request.method == "POST" and has_content(job):
        return _submit(request, job, role)
    if role >= Role.REVIEWER and (job.tray or "correct" in request.GET) and not hasattr(job, "pending"):
        claims.open_item(job, user_of(request))
    draft = request.session.pop(DRAFT) if request.session.get(DRAFT, {}).get("job") == str(job.id) else None
    if draft and has_content(job):
        return show(request, job, role, _typed(job, draft["form"]), remember=draft["remember"])
    return show(request, job, role, notice=STALE if request.method == "POST" else "")


def has_content(job: Job) -> bool:
    return bool(job.attempt_id and not job.erased_at)


def _typed(job: Job, data: Any) -> Sheet:
    sheet = Sheet(job, as_json="field." in data)
    sheet.show_typed(data)
    return sheet


def _submit(request: HttpRequest, job: Job, role: Role) -> HttpResponse:
    sheet, remember = _typed(job, request.POST), "remember" in request.POST
    if request.htmx:  # type: ignore[attr-defined]
        return render(request, _template(job), _form_context(job, sheet) | {"checking": True, "is_editable": True})
    if request.POST.get("stamp") != str(job.stamp) or hasattr(job, "pending"):
        notice = STALE
    elif request.POST.get("action") == "check":
        notice = ""
    elif not sheet.is_usable:
        notice = UNUSABLE
    elif set(sheet.doubts) - set(request.POST.get("seen", "").split()):
        notice = UNSEEN
    elif response := _approve(request, job, sheet, remember):
        return response
    else:
        notice = refusal(job, request)
    return show(request, job, role, sheet, notice=notice, remember=remember)


def _approve(request: HttpRequest, job: Job, sheet: Sheet, remember: bool) -> HttpResponse | None:
    wanted = Pending(job_id=job.id, stamp=job.stamp, action=Action.APPROVE, proposal=sheet.proposal, remember=remember)
    wanted.typed = {field.input_name: field.text for field in sheet.fields.values()}
    if not pending.begin(user_of(request), [wanted]):
        return None
    if sheet.is_changed or job.status == Status.REJECTED:
        messages.warning(request, nowhere_to_go(job))
    if job.tray and not decisions.is_posted_by_hand(job):
        return go_next(request, job.tray, job)
    return go(request, "item", job.id)


def refusal(job: Job, request: HttpRequest) -> str:
    return TAKEN if claims.rival(job, user_of(request)) else STALE


def show(request: HttpRequest, job: Job, role: Role, typed: Sheet | None = None, **extra: Any) -> HttpResponse:
    user, waiting = user_of(request), getattr(job, "pending", None)
    is_working = job.status in (Status.QUEUED, Status.RUNNING)
    # What was typed stays in its form whatever has happened to the job, so that it can be sent again later.
    can_act = role >= Role.REVIEWER and has_content(job) and bool(typed or not (is_working or waiting))
    wants_edit = job.tray not in (Tray.NONE, Tray.UNPOSTED) or "correct" in request.GET or typed or "reason" in extra
    sheet = typed or (_stored(request, job, waiting) if has_content(job) and not is_working else None)
    context = {
        "job": job,
        "query": Filters(user, request.GET).query(),
        "can_review": role >= Role.REVIEWER,
        "can_act": can_act,
        "is_editable": can_act and bool(wants_edit),
        "is_typed": bool(typed),
        "is_working": is_working,
        "waiting": waiting,
        "rival": claims.rival(job, user),
        "undo": pending.latest(user),
        **activity(job, role),
        **(_form_context(job, sheet) | _evidence_context(job, sheet) if sheet else {}),
        **extra,
    }
    return render(request, _template(job) if sheet else "review/item.html", context)


def activity(job: Job, role: Role) -> dict[str, Any]:
    return {
        "job": job,
        "history": history(job),
        "can_review": role >= Role.REVIEWER,
        "can_erase": role >= Role.ADMIN,
        "people": team.reviewers_of([job.workflow_id]),
    }


def _template(job: Job) -> str:
    return f"kinds/{job.workflow.kind}.html"


def _stored(request: HttpRequest, job: Job, waiting: Pending | None) -> Sheet:
    if waiting and waiting.action == Action.APPROVE and not waiting.in_bulk:
        job.output, job.origins = (edit := decisions.assess(job, waiting.proposal)).verdict.output, edit.origins
        job.decided_by = waiting.actor  # shown as it will be; this copy is never saved
    sheet = Sheet(job, as_json="json" in request.GET)
    sheet.show_stored()
    return sheet


def _form_context(job: Job, sheet: Sheet) -> dict[str, Any]:
    return {
        "job": job,
        "sheet": sheet,
        "settings": job.guard.settings,
        "has_receiver": decisions.has_receiver(job),
        "nowhere": nowhere_to_go(job),
        "by_hand": decisions.is_posted_by_hand(job),
    }


def _evidence_context(job: Job, sheet: Sheet) -> dict[str, Any]:
    # Each rule as it was when the job ran: a later lesson of the same key has taken its place.
    lessons = job.workflow.lessons.filter(key__in=sheet.context.get("lessons_used", []))
    ran_at = job.attempt.created_at if job.attempt else job.created_at
    rules = dict(lessons.filter(created_at__lte=ran_at).order_by("id").values_list("key", "summary"))
    file = SourceFile.objects.defer("data", "context").filter(job=job).first() if job.has_file else None
    if file is None:
        return {"rules": list(rules.values())}
    boxes = defaultdict(list)
    for box in highlights.boxes([Word(*word) for word in file.words], sheet.marks["source"]):
        boxes[box.page].append(box)
    return {
        "rules": list(rules.values()),
        "file": file,
        "pages": [(Page(*page), boxes[index]) for index, page in enumerate(file.pages)],
        "can_split": len(file.pages) > 1 and file.media_type in (PDF, TIFF) and job.status == Status.NEEDS_REVIEW,
    }


@require_safe
def wait(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Polled while a job runs or a decision is pending. It reloads the page once that is over."""
    job, _ = job_for(request, pk, Role.VIEWER)
    is_busy = job.status in (Status.QUEUED, Status.RUNNING) or hasattr(job, "pending")
    return HttpResponse(status=204) if is_busy else HttpResponseClientRefresh()
