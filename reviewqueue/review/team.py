"""Who can work on an item, and handing it over."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from reviewqueue.accounts.models import Grant, Role
from reviewqueue.jobs.models import Job
from reviewqueue.jobs.states import record


def reviewers_of(workflow_ids: Iterable[int]) -> QuerySet[User]:
    granted = Grant.objects.filter(workflow_id__in=workflow_ids, role__gte=Role.REVIEWER).values("user")
    return User.objects.filter(Q(is_superuser=True) | Q(id__in=granted), is_active=True).order_by("username")


@transaction.atomic
def assign(job: Job, assignee: User | None, *, actor: str) -> None:
    """No move: the API does not show it, and an open form stays valid."""
    if job.assignee != assignee:
        job.assignee = assignee
        job.save(update_fields=["assignee"])
        record(job, "assigned", actor, to=assignee.username if assignee else "")
