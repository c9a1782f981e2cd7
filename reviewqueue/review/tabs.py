"""The queue's tabs: what each lists, in which order, and how many."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import IntegerField, Q, QuerySet, Subquery

from reviewqueue.jobs.models import Job, Status, Tray
from reviewqueue.jobs.models.job import DONE, TRAY_ORDER

COUNT_LIMIT = 1000  # shown as 999+, so that a count costs the same in any database


@dataclass(frozen=True)
class Tab:
    name: str
    title: str
    hint: str
    newest_by: str = ""  # empty for a tray, which is worked off from its oldest item

    @property
    def is_tray(self) -> bool:
        return not self.newest_by

    def of(self, jobs: QuerySet[Job]) -> QuerySet[Job]:
        if self.is_tray:
            return jobs.filter(tray=self.name, pending=None).order_by(*TRAY_ORDER)
        return jobs.filter(DONE if self.name == "done" else Q()).order_by(f"-{self.newest_by}", "-id")

    def after(self, job: Job) -> Q:
        """The rows that follow this one, in a form that an index can start from."""
        if self.is_tray:
            later = Q(created_at__gte=job.created_at) & (Q(created_at__gt=job.created_at) | Q(id__gt=job.id))
            return Q(urgent=False) | later if job.urgent else Q(urgent=False) & later
        column, moment = self.newest_by, getattr(job, self.newest_by) or job.updated_at
        return Q((f"{column}__lte", moment)) & (Q((f"{column}__lt", moment)) | Q(id__lt=job.id))


TABS = {
    tab.name: tab
    for tab in (
        Tab(Tray.QUARANTINED.value, "Quarantined", "Held because a check failed. Nothing has been sent."),
        Tab(Tray.DRAFTS.value, "Drafts", "These passed the checks and wait for your approval."),
        Tab(Tray.FALLBACK.value, "Fallback", "A template stands in for the model."),
        Tab(Tray.UNPOSTED.value, "Not posted", "Approved, but not ticked off as posted."),
        Tab(Tray.AUDIT.value, "Audit", "A sample of what went out by itself. Was it right?"),
        Tab("done", "Done", "Approved or rejected, the latest first.", "decided_at"),
        Tab("all", "All", "Everything, the latest first.", "created_at"),
    )
}


class _Count(Subquery):
    template = "(SELECT count(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


def counts(user: User, jobs: QuerySet[Job]) -> dict[str, int]:
    """By tab, and under `working` the jobs that wait for a worker. One query."""
    lists = {name: tab.of(jobs) for name, tab in TABS.items() if name != "all"}
    lists["working"] = jobs.filter(Q(status=Status.QUEUED) | Q(status=Status.RUNNING))
    counted = {name: _Count(rows.values("id")[:COUNT_LIMIT]) for name, rows in lists.items()}
    return dict(zip(counted, User.objects.filter(id=user.id).values_list(*counted.values()).get(), strict=True))
