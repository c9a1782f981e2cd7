from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from reviewqueue.accounts.models import Invitation
from reviewqueue.celery import every
from reviewqueue.delivery.digests import channels_with_news, send_digests
from reviewqueue.jobs import leases
from reviewqueue.setup import news


@every(settings.SWEEP_SECONDS)
def send_notifications() -> None:
    if channels := list(channels_with_news()):
        busy = {workflow.id for lane in leases.LANES for workflow in leases.workflows_with_work(lane)}
        for channel in channels:
            send_digests(channel, busy)


@every(settings.SWEEP_SECONDS * 4)
def find_overdue() -> None:
    news.tell_of_overdue()


@every(3600)
def forget_expired() -> None:
    call_command("clearsessions")
    Invitation.objects.filter(expires_at__lt=timezone.now()).delete()
