"""Taking due callbacks from the outbox, on a lease, and recording how each try went."""

import random
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone

from reviewqueue.delivery.models import Delivery
from reviewqueue.delivery.transport import Answer, post_signed
from reviewqueue.workflows.models import Workflow

PER_HOST = 4  # one slow receiver may not take every sender
FIRST_WAITS = (1, 2, 5, 10, 15, 20, 30, 30, 45, 45)  # seconds; most outages are short
LONGEST_WAIT = 3600

_CLAIM = """
    UPDATE delivery_delivery SET sending = true, tries = tries + 1, due_at = %(lease_end)s
    WHERE id = (
        SELECT id FROM delivery_delivery AS d
        WHERE status = 'pending' AND due_at <= %(now)s
          AND host NOT IN (
              SELECT host FROM delivery_delivery WHERE sending AND due_at > %(now)s
              GROUP BY host HAVING count(*) >= %(per_host)s)
          -- Revisions go out in order, or a late retry would overwrite its own correction.
          AND (revision = 1 OR NOT EXISTS (
              SELECT FROM delivery_delivery AS earlier
              WHERE earlier.job_id = d.job_id AND earlier.revision < d.revision
                AND earlier.callback_url = d.callback_url AND earlier.status = 'pending'))
        ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING *
"""
# A host answers again, so what has piled up since it last did need not sit out its long waits.
# What it refused while it accepted others keeps its back-off.
_END_OUTAGE = """
    UPDATE delivery_delivery SET due_at = %(now)s
    WHERE status = 'pending' AND due_at > %(now)s + interval '10 seconds' AND NOT sending AND host = %(host)s
      AND id > coalesce((SELECT max(id) FROM delivery_delivery WHERE host = %(host)s AND status = 'delivered'), 0)
"""


def send_next() -> bool:
    """False if nothing was due."""
    now = timezone.now()
    lease_end = now + timedelta(seconds=settings.CALLBACK_TIMEOUT_SECONDS * 3)
    claimed = list(Delivery.objects.raw(_CLAIM, {"now": now, "lease_end": lease_end, "per_host": PER_HOST}))
    for delivery in claimed:
        answer = _try(delivery)
        if answer.accepted:
            with connection.cursor() as cursor:
                cursor.execute(_END_OUTAGE, {"host": delivery.host, "now": now})
        _record(delivery, answer)
    return bool(claimed)


def _try(delivery: Delivery) -> Answer:
    workflow = Workflow.objects.get(id=delivery.workflow_id)
    if not (url := delivery.callback_url or workflow.endpoint):
        return Answer(0, "The workflow has no endpoint any more.")
    connection.close_if_unusable_or_obsolete()  # back to the pool while the receiver takes its time
    return post_signed(
        url, delivery.body, webhook_id=delivery.webhook_id, secret=workflow.secret, allowed_hosts=workflow.allowed_hosts
    )


def _record(delivery: Delivery, answer: Answer) -> None:
    now = timezone.now()
    changes: dict[str, object]
    if answer.accepted:
        changes = {"status": Delivery.Status.DELIVERED, "finished_at": now}
    elif _is_final(answer) or now >= delivery.give_up_at:
        changes = {"status": Delivery.Status.FAILED, "finished_at": now}
    else:
        changes = {"due_at": now + timedelta(seconds=wait_after(delivery.tries))}
    mine = Delivery.objects.filter(id=delivery.id, tries=delivery.tries)
    mine.update(sending=False, last_answer=answer.summary[:400], **changes)


def _is_final(answer: Answer) -> bool:
    """n8n's Wait node answers 409 both when called too early and when its execution is over."""
    return answer.status == 410 or (answer.status == 409 and b"finished" in answer.body.lower())


def wait_after(tries: int) -> float:
    extra = tries - len(FIRST_WAITS)
    seconds = FIRST_WAITS[tries - 1] if extra <= 0 else min(FIRST_WAITS[-1] * 1.5 ** min(extra, 20), LONGEST_WAIT)
    return seconds * random.uniform(0.8, 1)
