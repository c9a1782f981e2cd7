"""Keeping the desk's own tables in step with the jobs."""

from typing import Any

from django.dispatch import receiver

from reviewqueue.jobs import signals
from reviewqueue.jobs.models import Event, Job
from reviewqueue.review import search
from reviewqueue.review.models import Pending, SearchEntry


@receiver(signals.judged)
def index_outcome(job: Job, **_: Any) -> None:
    search.index(job)


@receiver(signals.decided)
def index_edit(job: Job, event: Event, **_: Any) -> None:
    if event.data.get("changes"):
        search.index(job)


@receiver(signals.erased)
def forget(job: Job, **_: Any) -> None:
    SearchEntry.objects.filter(job=job).delete()
    Pending.objects.filter(job=job).delete()
