"""One decision for many items, for the day that 300 share a cause."""

from collections import Counter
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import QuerySet

from reviewqueue.jobs import decisions
from reviewqueue.jobs.models import Job, Status, Tray
from reviewqueue.jobs.models.job import TRAY_ORDER
from reviewqueue.review import pending
from reviewqueue.review.models import Action, Pending

LIMIT = 1000
# An audit that no one has looked at would falsify the rate of escaped errors.
TRAYS = (Tray.QUARANTINED, Tray.DRAFTS, Tray.FALLBACK)


@dataclass(frozen=True)
class Report:
    accepted: int
    skipped: Counter[str]  # by why
    more: bool  # the limit was reached


def waiting(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Those of them that a bulk action can reach."""
    return jobs.filter(tray__in=TRAYS, pending=None).order_by(*TRAY_ORDER)


def decide(user: User, jobs: QuerySet[Job], action: Action, reason: str = "") -> Report:
    ids = list(waiting(jobs).values_list("id", flat=True)[: LIMIT + 1])
    wanted: list[Pending] = []
    skipped: Counter[str] = Counter()
    rows = Job.objects.filter(id__in=ids[:LIMIT], tray__in=TRAYS).select_related("workflow", "attempt")
    for job in rows.defer("attempt__calls").iterator(chunk_size=50):
        if obstacle := _obstacle(job, action):
            skipped[obstacle] += 1
        else:
            wanted.append(Pending(job_id=job.id, stamp=job.stamp, action=action, reason=reason, in_bulk=True))
    accepted = len(pending.begin(user, wanted))
    skipped["that someone else is working on"] = len(wanted) - accepted
    return Report(accepted, +skipped, len(ids) > LIMIT)


def _obstacle(job: Job, action: Action) -> str:
    if action == Action.RERUN and job.status != Status.NEEDS_REVIEW:
        return "that went out already"
    if action != Action.APPROVE:
        return ""
    edit = decisions.assess(job, job.output)
    if job.duplicate_of or edit.duplicate_of:
        return "that may be a duplicate"
    if edit.verdict.breaks_contract:
        return "with a broken contract"
    # Only what the list showed can be overruled. An escalation, say, has no answer yet that could be approved.
    doubts = {finding.guard for finding in edit.verdict.errors}
    return "that cannot go out unedited" if doubts - set(job.reasons) else ""
