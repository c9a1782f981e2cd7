"""Leases on items, so that two people do not work on the same one."""

from datetime import timedelta
from uuid import UUID

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from reviewqueue.jobs.models import Job
from reviewqueue.review.filters import Filters
from reviewqueue.review.models import Claim
from reviewqueue.review.tabs import Tab

LEASE = timedelta(seconds=120)  # an open page renews it every 30 seconds
TRIES = 20

_TAKE = """
    INSERT INTO review_claim AS claim (job_id, user_id, expires_at) VALUES (%(job)s, %(user)s, %(until)s)
    ON CONFLICT (job_id) DO UPDATE SET user_id = %(user)s, expires_at = %(until)s
    WHERE %(force)s OR claim.user_id = %(user)s OR claim.expires_at <= %(now)s
"""


def take(job_id: UUID, user: User, *, force: bool = False) -> bool:
    """One statement, so that of two people at once only one gets it."""
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(_TAKE, {"job": job_id, "user": user.id, "now": now, "until": now + LEASE, "force": force})
        return cursor.rowcount == 1


def open_item(job: Job, user: User) -> None:
    """A person works on one item at a time, so this lets go of any other."""
    Claim.objects.filter(user=user).exclude(job=job).delete()
    take(job.id, user)
    if not job.touched:
        Job.objects.filter(id=job.id, stamp=job.stamp).update(touched=True)


def release(job_id: UUID, user: User) -> None:
    Claim.objects.filter(job_id=job_id, user=user).delete()


def of_others(user: User) -> QuerySet[Claim]:
    return Claim.objects.filter(expires_at__gt=timezone.now()).exclude(user=user)


def rival(job: Job, user: User) -> str | None:
    """The name of whoever else has it open."""
    return of_others(user).filter(job=job).values_list("user__username", flat=True).first()


def take_next(tab: Tab, filters: Filters, after: Job | None = None) -> UUID | None:
    """The first free item after this one, and from the top again at the end."""
    user = filters.user
    taken = Exists(of_others(user).filter(job=OuterRef("id")))
    free = tab.of(filters.in_reach()).filter(~taken, Q(assignee=None) | Q(assignee=user))
    for rows in (free.filter(tab.after(after)), free.exclude(id=after.id)) if after else (free,):
        for job_id in filters.first_matching(rows, TRIES):
            # Someone may have decided it, and so let go of it, since the list was read.
            if take(job_id, user) and tab.of(Job.objects.filter(id=job_id)).exists():
                return job_id
    return None
