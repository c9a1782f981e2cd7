"""All that happened to a job, in order: attempts, people's actions and deliveries."""

import json
from datetime import datetime
from typing import Any, NamedTuple

from reviewqueue.delivery.models import Delivery
from reviewqueue.jobs.models import Attempt, Event, Job
from reviewqueue.review.reasons import reason_title

_SAYINGS = {
    "passed": "Passed the checks",
    "held": "Held for a person",
    "waiting_for_model": "Waiting for the model",
    "approved": "Approved",
    "rejected": "Rejected",
    "confirmed": "Confirmed as it was",
    "rerun": "Sent to run again",
    "comment": "Comment",
    "posted": "Ticked off as posted",
    "split": "Split by page",
    "not_applied": "A decision did not take effect",
    "purged": "The source was removed, as its time was up",
}


class Entry(NamedTuple):
    at: datetime
    title: str
    actor: str = ""
    text: str = ""
    changes: tuple[tuple[str, str, str], ...] = ()  # what, before, after
    overruled: str = ""
    attempt: Attempt | None = None


def history(job: Job) -> list[Entry]:
    attempts = {attempt.id: attempt for attempt in job.attempts.prefetch_related("findings")}
    entries = [Entry(job.created_at, "Came in with its own model's answer" if job.is_check else "Came in")]
    entries += [_of_event(event, attempts) for event in job.events.all()]
    entries += map(_of_delivery, Delivery.objects.filter(job_id=job.id).defer("body"))
    return sorted(entries, key=lambda entry: entry.at)


def _of_event(event: Event, attempts: dict[int, Attempt]) -> Entry:
    data = event.data
    title = _SAYINGS.get(event.type) or event.type.replace("_", " ").capitalize()
    if "to" in data:
        title = f"Assigned to {data['to'] or 'no one'}"
    if data.get("revision", 1) > 1:
        title += f" (revision {data['revision']})"
    return Entry(
        event.created_at,
        title,
        event.actor,
        data.get("text") or data.get("reason") or data.get("message", ""),
        tuple((name, _spell(before), _spell(after)) for name, (before, after) in data.get("changes", {}).items()),
        ", ".join(map(reason_title, data.get("overruled", ()))),
        attempts.get(data.get("attempt")),
    )


def _of_delivery(delivery: Delivery) -> Entry:
    state = {"pending": "is on its way to", "delivered": "was delivered to", "failed": "could not be delivered to"}
    title = f"Revision {delivery.revision} {state[delivery.status]} {delivery.host}"
    text = "" if delivery.status == Delivery.Status.DELIVERED else delivery.last_answer
    return Entry(delivery.finished_at or delivery.created_at, title, text=text)


def _spell(value: Any) -> str:
    if value is None or value == "":
        return "nothing"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
