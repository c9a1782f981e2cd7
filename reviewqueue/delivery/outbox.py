"""Writing callbacks to the outbox, inside the transaction of the decision that they report."""

import json
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from reviewqueue.celery import wake
from reviewqueue.delivery.addresses import parse_url
from reviewqueue.delivery.models import Delivery
from reviewqueue.workflows.models import Workflow

RETRY_FOR = timedelta(hours=72)


def receivers(workflow: Workflow, callback_url: str, revision: int) -> list[str]:
    """As `Delivery.callback_url` spells them. A job's own URL may work only once, so it gets revision 1 alone."""
    own = [callback_url] if revision == 1 and callback_url not in ("", workflow.endpoint) else []
    return [*own, ""] if workflow.endpoint else own


def add(workflow: Workflow, urls: list[str], job: dict[str, Any]) -> None:
    now = timezone.now()
    body = json.dumps({"type": f"job.{job['status']}", "timestamp": now.isoformat(), "data": job})
    for url in urls:
        Delivery.objects.create(
            workflow=workflow,
            job_id=UUID(job["id"]),
            revision=job["revision"],
            callback_url=url,
            host=host_of(url or workflow.endpoint),
            body=body,
            give_up_at=now + RETRY_FOR,
        )
        wake_sender()


def resend(deliveries: QuerySet[Delivery]) -> int:
    """Try now, under the same webhook-id. A revision that a later one has replaced is not sent again."""
    now = timezone.now()
    later = Delivery.objects.filter(
        job_id=OuterRef("job_id"), callback_url=OuterRef("callback_url"), revision__gt=OuterRef("revision")
    ).exclude(status=Delivery.Status.PENDING)
    count = (
        deliveries.filter(~Exists(later), sending=False)
        .exclude(body="")
        .update(status=Delivery.Status.PENDING, due_at=now, give_up_at=now + RETRY_FOR, finished_at=None)
    )
    wake_sender()
    return count


def host_of(url: str) -> str:
    target = parse_url(url)
    return f"{target.host}:{target.port}"


def wake_sender() -> None:
    wake("reviewqueue.delivery.tasks.deliver", "deliver")
