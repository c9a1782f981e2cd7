"""Writing notifications to the outbox, inside the transaction of what they report."""

import hashlib
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from guards.plain_json import storable
from reviewqueue.delivery.models import Channel, Notification, Topic
from reviewqueue.workflows.models import Workflow


def notify(
    key: str,
    topic: str,
    title: str,
    body: str,
    workflow: Workflow | None = None,
    link: str = "",
    job_id: UUID | None = None,
) -> None:
    """Each channel hears of a `key` once, ever. `title` and `body` are plain text; `link` is a path of this site."""
    news = {"title": storable(title[:200]), "body": storable(body[:1000]), "link": link, "job_id": job_id}
    digest = hashlib.sha256(storable(key).encode()).hexdigest()
    rows = [
        Notification(channel_id=id, key=digest, topic=topic, workflow=workflow, **news)
        for id in listeners(topic, workflow).values_list("id", flat=True)
    ]
    Notification.objects.bulk_create(rows, ignore_conflicts=True)


def listeners(topic: str, workflow: Workflow | None) -> QuerySet[Channel]:
    return Channel.objects.filter(Q(workflow=None) | Q(workflow=workflow), topics__contains=[Topic(topic)])


def finish(notifications: QuerySet[Notification], **changes: object) -> None:
    """Sent, or no longer worth sending."""
    notifications.filter(pending=True).update(pending=False, title="", body="", link="", **changes)


@transaction.atomic
def save_channel(channel: Channel) -> None:
    """A mended channel is tried again at once, and one that is narrowed drops the news it may no longer hear."""
    channel.failures, channel.resting_until = 0, timezone.now()
    channel.save()
    heard = Q(topic__in=channel.topics) & (Q(workflow=channel.workflow) if channel.workflow else Q())
    finish(channel.notifications.exclude(heard))
