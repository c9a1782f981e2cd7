"""Which jobs people are told about."""

from typing import Any

from django.db.models import Exists, OuterRef
from django.dispatch import receiver
from django.utils import timezone

from reviewqueue.delivery.models import Notification, Topic
from reviewqueue.delivery.notifications import finish, listeners, notify
from reviewqueue.jobs import signals
from reviewqueue.jobs.models import Job, Status, Tray
from reviewqueue.workflows.models import Workflow

OVERDUE_PER_TICK = 2000


@receiver(signals.judged)
def tell_of_verdict(job: Job, **_: Any) -> None:
    if job.status != Status.NEEDS_REVIEW:
        _tell_of_result(job)
        return
    _tell(job, Topic.WAITING, "an item is waiting for review")
    if job.urgent:
        _tell(job, Topic.URGENT, "an urgent item is waiting")


@receiver(signals.decided)
def tell_of_decision(job: Job, **_: Any) -> None:
    """News of a wait that is over, or of a result that is withdrawn, is no longer sent."""
    news = Notification.objects.filter(job_id=job.id)
    finish(news.exclude(topic=Topic.RESULTS) if job.status == Status.APPROVED else news)
    _tell_of_result(job)


@receiver(signals.erased)
def forget_news(job: Job, **_: Any) -> None:
    finish(Notification.objects.filter(job_id=job.id))


def tell_of_overdue() -> None:
    told = Notification.objects.filter(job_id=OuterRef("id"), topic=Topic.OVERDUE)
    for workflow in Workflow.objects.all():
        if listeners(Topic.OVERDUE, workflow).exists():
            waiting = workflow.jobs.exclude(tray=Tray.NONE).filter(status=Status.NEEDS_REVIEW, is_sample=False)
            overdue = waiting.filter(~Exists(told), overdue_at__lte=timezone.now())
            for job in overdue.only("workflow", "headline", "why", "is_sample")[:OVERDUE_PER_TICK]:
                _tell(job, Topic.OVERDUE, "an item is overdue")


def _tell_of_result(job: Job) -> None:
    if job.status == Status.APPROVED and job.output and (line := job.workflow.recipe.noteworthy(job.output)):
        _tell(job, Topic.RESULTS, line, line)


def _tell(job: Job, topic: Topic, title: str, detail: str = "") -> None:
    if not job.is_sample:
        body = " – ".join(filter(None, [job.headline, detail or job.why]))
        link = f"/items/{job.id}/"  # `reverse` would load every view into the workers
        notify(f"{topic}:{job.id}", topic, f"{job.workflow}: {title}", body, job.workflow, link, job.id)
