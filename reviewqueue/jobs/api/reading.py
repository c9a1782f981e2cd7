"""Reading jobs."""

import heapq
from datetime import UTC, datetime, timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, JsonResponse
from ninja import P, QueryEx, Router

from reviewqueue.jobs.api import schemas
from reviewqueue.jobs.api.auth import workflows_of
from reviewqueue.jobs.intake import Rejected
from reviewqueue.jobs.models import Job, Status
from reviewqueue.jobs.public import describe_all

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)
router = Router(tags=["jobs"])


def _jobs() -> QuerySet[Job]:
    return Job.objects.select_related("workflow").defer("input", "given_output")


@router.get("/jobs/{id}", response={200: schemas.Job, **schemas.PROBLEMS})
def get_job(request: HttpRequest, id: UUID) -> JsonResponse:
    if found := list(_jobs().filter(id=id, workflow__in=workflows_of(request))):
        return JsonResponse(describe_all(found)[0])
    raise Http404("This token has no such job.")


@router.get("/jobs", response={200: schemas.JobPage, **schemas.PROBLEMS})
def list_jobs(
    request: HttpRequest,
    workflow: QueryEx[str, P(pattern=r"^[-\w]*$")] = "",
    status: Status | None = None,
    updated_since: QueryEx[datetime | None, P(description="ISO 8601; UTC if it has no offset.")] = None,
    cursor: QueryEx[str, P(description="The `next` of the page before.")] = "",
    limit: QueryEx[int, P(ge=1, le=500)] = 100,
) -> JsonResponse:
    """Least recently changed first. A job that changes while you page comes again, further on."""
    workflows = workflows_of(request).filter(slug=workflow) if workflow else workflows_of(request)
    workflow_ids = list(workflows.values_list("id", flat=True))
    if workflow and not workflow_ids:
        raise Http404(f"This token has no workflow {workflow!r}.")
    matching = Job.objects.filter(_after(cursor) if cursor else Q(), Q(status=status) if status else Q())
    if updated_since:
        matching = matching.filter(updated_at__gte=updated_since.replace(tzinfo=updated_since.tzinfo or UTC))
    # One short walk of the index per workflow, merged here: PostgreSQL would sort every job instead.
    keys = matching.order_by("updated_at", "id").values_list("updated_at", "id")
    page = list(heapq.merge(*(keys.filter(workflow_id=id)[: limit + 1] for id in workflow_ids)))[: limit + 1]
    jobs = _jobs().in_bulk([id for _, id in page[:limit]])
    following = f"{(page[limit - 1][0] - EPOCH) // MICROSECOND}_{page[limit - 1][1].hex}" if len(page) > limit else None
    items = describe_all([jobs[id] for _, id in page[:limit] if id in jobs])
    return JsonResponse({"items": items, "next": following})


def _after(cursor: str) -> Q:
    try:
        microseconds, last = cursor.split("_")
        moment, last_id = EPOCH + int(microseconds) * MICROSECOND, UUID(last)
    except (ValueError, OverflowError):
        raise Rejected("cursor", "is not the `next` of a page.") from None
    return Q(updated_at__gte=moment) & (Q(updated_at__gt=moment) | Q(id__gt=last_id))
