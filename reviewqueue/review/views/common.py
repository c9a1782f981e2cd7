from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from guards import plain_json
from reviewqueue.accounts.access import require_role, user_of
from reviewqueue.accounts.models import Role
from reviewqueue.jobs import decisions
from reviewqueue.jobs.models import Job
from reviewqueue.review import claims
from reviewqueue.review.filters import Filters
from reviewqueue.review.tabs import TABS

MAX_NOTE = 2000


def job_for(request: HttpRequest, pk: UUID, role: Role) -> tuple[Job, Role]:
    """With the user's own role in its workflow."""
    jobs = Job.objects.select_related("workflow", "attempt", "assignee", "pending").defer("attempt__calls")
    job = get_object_or_404(jobs, id=pk)
    return job, require_role(user_of(request), job.workflow_id, role)


def note(request: HttpRequest, name: str) -> str:
    """A comment or a reason. Its input has the same limit."""
    return plain_json.storable(request.POST.get(name, "")).replace("\r\n", "\n").strip()[:MAX_NOTE]


def nowhere_to_go(job: Job) -> str:
    """A warning if a correction of this job would reach no one."""
    if not job.is_decided or decisions.has_receiver(job):
        return ""
    return (
        "A correction has nowhere to go, because this workflow has no endpoint. "
        "It shows in the API and in exports, but whoever has the first result is not told."
    )


def go(request: HttpRequest, name: str, *args: UUID) -> HttpResponse:
    """A redirect that keeps the queue's filters."""
    query = Filters(user_of(request), request.GET).query()
    return redirect(reverse(name, args=args) + (f"?{query}" if query else ""))


def go_next(request: HttpRequest, tray: str, after: Job | None = None) -> HttpResponse:
    """Claim and open the next item of this tray within the filters, or return to the queue."""
    filters = Filters(user_of(request), request.GET, Role.REVIEWER)
    found = claims.take_next(TABS[tray], filters, after) if tray else None
    return go(request, "item", found) if found else go(request, "queue")
