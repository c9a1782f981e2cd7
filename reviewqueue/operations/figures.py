"""How much is waiting, for the status page and for /metrics."""

from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Count, Min, QuerySet

from reviewqueue.delivery.models import Delivery
from reviewqueue.jobs.models import Job, Status
from reviewqueue.workflows.models import Workflow


@dataclass
class Depth:
    workflow: Workflow
    jobs: dict[str, int] = field(default_factory=lambda: dict.fromkeys(("queued", "running", "needs_review"), 0))
    callbacks: dict[str, int] = field(default_factory=lambda: dict.fromkeys(("pending", "failed"), 0))
    oldest_queued: datetime | None = None


def depths(workflows: QuerySet[Workflow]) -> list[Depth]:
    found = {workflow.id: Depth(workflow) for workflow in workflows}
    jobs = Job.objects.filter(workflow__in=found).values_list("workflow")
    # A query per status, so that each is answered from its own small index.
    for id, count, oldest in jobs.filter(status=Status.QUEUED).annotate(count=Count("*"), oldest=Min("created_at")):
        found[id].jobs["queued"], found[id].oldest_queued = count, oldest
    for status, matching in (("running", jobs), ("needs_review", jobs.exclude(tray=""))):
        for id, count in matching.filter(status=status).annotate(count=Count("*")):
            found[id].jobs[status] = count
    callbacks = Delivery.objects.filter(workflow__in=found).values_list("workflow")
    for status in ("pending", "failed"):
        for id, count in callbacks.filter(status=status).annotate(count=Count("*")):
            found[id].callbacks[status] = count
    return list(found.values())
