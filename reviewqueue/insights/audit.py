"""A random share of the results that no person saw also goes to one, after delivery."""

from random import random as draw
from typing import Any

from reviewqueue.jobs.models import Job, Status, Tray


def sample(job: Job, **_: Any) -> None:
    unseen = job.status == Status.APPROVED and job.tray == Tray.NONE and not job.is_sample
    if unseen and draw() < job.guard.settings.audit_share:
        job.tray = Tray.AUDIT
        job.save(update_fields=["tray"])
