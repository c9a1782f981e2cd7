"""Changing and testing where a workflow's results go."""

import json
import secrets

from django.db import transaction
from django.utils import timezone

from reviewqueue.delivery import outbox
from reviewqueue.delivery.models import Delivery
from reviewqueue.delivery.transport import Answer, post_signed
from reviewqueue.workflows.models import Workflow, new_secret


@transaction.atomic
def set_endpoint(workflow: Workflow, endpoint: str, allowed_hosts: list[str]) -> None:
    """Callbacks that are waiting out a retry go to the mended address at once."""
    workflow.endpoint, workflow.allowed_hosts = endpoint, allowed_hosts
    workflow.save(update_fields=["endpoint", "allowed_hosts"])
    if endpoint:
        unsent = workflow.deliveries.filter(callback_url="").exclude(status=Delivery.Status.DELIVERED)
        unsent.update(host=outbox.host_of(endpoint))
        outbox.resend(unsent.filter(status=Delivery.Status.PENDING))


def replace_secret(workflow: Workflow) -> None:
    workflow.secret = new_secret()
    workflow.save(update_fields=["secret"])


def send_test(workflow: Workflow) -> Answer:
    """Signed like any callback, but with no job in it, so that a receiver cannot book it."""
    body = json.dumps({"type": "test", "timestamp": timezone.now().isoformat(), "data": {"workflow": workflow.slug}})
    return post_signed(
        workflow.endpoint,
        body,
        webhook_id=f"test_{secrets.token_hex(16)}",
        secret=workflow.secret,
        allowed_hosts=workflow.allowed_hosts,
    )
