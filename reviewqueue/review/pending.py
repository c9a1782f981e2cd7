"""The undo window. A decision waits here, unseen by the API, until it is settled or taken back."""

import logging
from datetime import timedelta
from uuid import UUID, uuid4

from django.conf import settings
from django.contrib.auth.models import User
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from reviewqueue.celery import wake
from reviewqueue.jobs import decisions
from reviewqueue.jobs.models import Job, Status, Tray
from reviewqueue.jobs.states import Stale, record
from reviewqueue.review import claims
from reviewqueue.review.models import Action, Claim, Pending

logger = logging.getLogger(__name__)


@transaction.atomic
def begin(user: User, wanted: list[Pending]) -> list[Pending]:
    """Those that are accepted: the job is as its `stamp` says, and no one else has it open or has just decided it."""
    jobs = Job.objects.filter(id__in=[decision.job_id for decision in wanted], erased_at=None)
    at_rest = jobs.exclude(status__in=[Status.QUEUED, Status.RUNNING]).order_by("id")
    stamps = dict(at_rest.select_for_update(no_key=True).values_list("id", "stamp"))
    # Read after the lock is ours, so that it shows what the last holder did.
    busy = {*Pending.objects.filter(job__in=stamps).values_list("job_id", flat=True)}
    busy |= {*claims.of_others(user).filter(job__in=stamps).values_list("job_id", flat=True)}
    accepted = [one for one in wanted if stamps.get(one.job_id) == one.stamp and one.job_id not in busy]
    batch, due_at = uuid4(), timezone.now() + timedelta(seconds=settings.UNDO_SECONDS)
    for decision in accepted:
        decision.actor, decision.batch, decision.due_at = user.username, batch, due_at
    if ids := [decision.job_id for decision in Pending.objects.bulk_create(accepted)]:
        Job.objects.filter(id__in=ids, touched=False).update(touched=True)
        Claim.objects.filter(job__in=ids).delete()
        wake_settler(settings.UNDO_SECONDS)
    return accepted


def undoable(user: User) -> QuerySet[Pending]:
    return Pending.objects.filter(actor=user.username, due_at__gt=timezone.now())


def latest(user: User) -> dict[str, object] | None:
    """What the Undo button would take back."""
    batches = undoable(user).values("batch", "action", "due_at").annotate(size=Count("*"), of=Max("job__headline"))
    if not (found := batches.order_by("-due_at").first()):
        return None
    seconds = (found["due_at"] - timezone.now()).total_seconds()
    return {**found, "label": Action(found["action"]).label, "milliseconds": int(seconds * 1000)}


@transaction.atomic
def undo(user: User, batch: UUID) -> list[Pending]:
    """Empty if it is too late."""
    taken_back = list(undoable(user).filter(batch=batch).select_for_update())
    Pending.objects.filter(job__in=[decision.job_id for decision in taken_back]).delete()
    return taken_back


@transaction.atomic
def mark_posted(job: Job, user: User) -> bool:
    """Within the undo window, this is noted beside the approval."""
    lock(job.id)
    if Pending.objects.filter(job=job, stamp=job.stamp, action=Action.APPROVE).update(posted=True):
        return True
    return _tick_off(job.id, user.username)


def _tick_off(job_id: UUID, actor: str) -> bool:
    if ticked := Job.objects.filter(id=job_id, tray=Tray.UNPOSTED).update(tray=Tray.NONE):
        record(Job(id=job_id), "posted", actor)
    return bool(ticked)


def lock(job_id: UUID) -> None:
    Job.objects.select_for_update(no_key=True).values_list("id").get(id=job_id)


def wake_settler(delay: float = 0) -> None:
    wake("reviewqueue.review.tasks.settle_decisions", "upkeep", delay=delay)


@transaction.atomic
def settle_next() -> bool:
    """Whether there was a decision whose window had ended. Locks go job first, as everywhere else."""
    due = Job.objects.filter(pending__due_at__lte=timezone.now()).order_by("pending__due_at")
    job = (
        due.select_related("workflow", "attempt").select_for_update(of=["self"], no_key=True, skip_locked=True).first()
    )
    if job is None:
        return False
    if decision := Pending.objects.filter(job=job, due_at__lte=timezone.now()).select_for_update().first():
        _apply_or_report(job, decision)
        decision.delete()
    return True


def _apply_or_report(job: Job, decision: Pending) -> None:
    """A decision that cannot take effect leaves its item in the queue, and holds up no other."""
    try:
        with transaction.atomic():
            _apply(job, decision)
    except (Stale, decisions.BrokenContract) as error:
        record(job, "not_applied", decision.actor, message=str(error))
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        logger.exception("The decision on job %s failed", job.id)
        record(job, "not_applied", decision.actor, message="Something went wrong. The log has the details.")


def _apply(job: Job, decision: Pending) -> None:
    if job.stamp != decision.stamp:
        raise Stale("The item changed during the undo window.")
    if decision.action == Action.RERUN:
        decisions.rerun(job, actor=decision.actor)
    elif decision.action == Action.REJECT:
        decisions.reject(job, decision.reason, actor=decision.actor)
    else:
        proposal = job.output if decision.in_bulk else decision.proposal
        decisions.approve(job, proposal, actor=decision.actor, remember=decision.remember, learn=not decision.in_bulk)
        if decision.posted:
            _tick_off(job.id, decision.actor)
