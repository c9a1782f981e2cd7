"""Sending what is pending for a channel: one message for each workflow and topic, however many rows there are."""

from collections.abc import Container
from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import connection
from django.db.models import Exists, Max, Min, OuterRef, QuerySet
from django.utils import timezone

from reviewqueue.delivery import channels
from reviewqueue.delivery.channels import Message, inert
from reviewqueue.delivery.models import Channel, Notification, Topic
from reviewqueue.delivery.notifications import finish
from reviewqueue.delivery.outbox import RETRY_FOR
from reviewqueue.delivery.sending import wait_after

LISTED = 10
LONGEST_GATHERING = timedelta(minutes=30)


class Pace(NamedTuple):
    many: str  # follows the count
    gap: timedelta = timedelta(minutes=1)  # between two messages
    quiet: timedelta | None = None  # gather until nothing has come for this long


PACES: dict[str, Pace] = {
    Topic.WAITING: Pace("items are waiting for review", timedelta(minutes=10), timedelta(seconds=30)),
    Topic.URGENT: Pace("urgent items are waiting"),
    Topic.OVERDUE: Pace("items are overdue", timedelta(hours=1), timedelta(seconds=30)),
    Topic.RESULTS: Pace("notable results"),
    Topic.DRIFT: Pace("drift alerts"),
}


def channels_with_news() -> QuerySet[Channel]:
    news = Notification.objects.filter(channel=OuterRef("id"), pending=True)
    return Channel.objects.filter(Exists(news), resting_until__lte=timezone.now())


def send_digests(channel: Channel, busy: Container[int | None] = ()) -> None:
    """`busy` are the workflows that still have jobs to run, so that more may be held soon."""
    pending = channel.notifications.filter(pending=True)
    finish(pending.filter(created_at__lt=timezone.now() - RETRY_FOR))
    groups = pending.values_list("topic", "workflow_id").annotate(first=Min("created_at"), last=Max("created_at"))
    for topic, workflow_id, first, last in groups.order_by("first"):
        group = channel.notifications.filter(topic=topic, workflow_id=workflow_id)
        if _is_ripe(group, PACES[topic], first, last, workflow_id in busy) and not _send(channel, group):
            return


def _is_ripe(group: QuerySet[Notification], pace: Pace, first: datetime, last: datetime, busy: bool) -> bool:
    now = timezone.now()
    if pace.quiet and (busy or now - last < pace.quiet) and now - first < LONGEST_GATHERING:
        return False
    return not group.filter(sent_at__gt=now - pace.gap).exists()


def _send(channel: Channel, group: QuerySet[Notification]) -> bool:
    """On a lease, so that overlapping ticks send once and a killed sender's message is tried again."""
    lease_end = timezone.now() + timedelta(seconds=settings.CALLBACK_TIMEOUT_SECONDS * 4)
    row = Channel.objects.filter(id=channel.id)
    if not row.filter(resting_until__lte=timezone.now()).update(resting_until=lease_end):
        return False
    ids = list(group.filter(pending=True).order_by("id").values_list("id", flat=True))
    listed = list(group.filter(id__in=ids[:LISTED], pending=True).select_related("workflow").order_by("id"))
    connection.close_if_unusable_or_obsolete()  # back to the pool while the service takes its time
    if not listed or channels.send(channel.url, compose(listed, len(ids))):
        finish(group.filter(id__in=ids), sent_at=timezone.now())
        row.filter(resting_until=lease_end).update(failures=0, resting_until=timezone.now())
        return True
    retry_at = timezone.now() + timedelta(seconds=wait_after(channel.failures + 1))
    row.filter(resting_until=lease_end).update(failures=channel.failures + 1, resting_until=retry_at)
    return False


def compose(listed: list[Notification], count: int) -> Message:
    first = listed[0]
    if count == 1:
        return Message(inert(first.title), _entry(first))
    title = f"{first.workflow or 'reviewqueue'}: {count:,} {PACES[first.topic].many}"
    entries = [_entry(notification) for notification in listed]
    if count > len(listed):
        entries.append(f"And {count - len(listed):,} more.\n{settings.PUBLIC_URL}/")
    return Message(inert(title), "\n\n".join(entries))


def _entry(notification: Notification) -> str:
    link = notification.link
    return f"{inert(notification.body or notification.title)}\n{link and settings.PUBLIC_URL + link}".strip()
