import html
import re
from contextlib import contextmanager
from datetime import UTC, datetime
from unittest import mock

from django.test import Client
from django.utils import timezone

from reviewqueue.delivery.models import Channel, Notification
from reviewqueue.insights import tasks
from reviewqueue.workflows.versions import activate, add_version

WEDNESDAY = datetime(2026, 3, 25, 12, tzinfo=UTC)
CATEGORIES = ["billing", "support", "sales", "spam"]
SORTING = {
    "schema": {
        "type": "object",
        "required": ["category", "confidence"],
        "properties": {"category": {"enum": CATEGORIES}, "confidence": {"type": "number", "minimum": 0, "maximum": 1}},
    }
}
GOOD = {"category": "billing", "confidence": 0.9}
MESSAGE = {"text": "I was charged twice."}


class _Clock(type):
    def __instancecheck__(cls, value):
        return isinstance(value, datetime)


@contextmanager
def at(moment):
    """Set Django's clock, also where a model's default has already taken `timezone.now`."""
    with mock.patch.object(timezone, "datetime", _Clock("Clock", (), {"now": lambda tz: moment})):
        yield


def send(api, workflow, output, input=MESSAGE):
    response = api.post(f"workflows/{workflow.slug}/checks", {"input": input, "output": output})
    assert response.status_code == 200, response.content
    return response.json()


def go_live(workflow, **changes):
    activate(version := add_version(workflow, workflow.live.settings | changes))
    return version


def signed_in(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def text_of(response):
    assert response.status_code == 200
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.content.decode())).split())


def listen():
    Channel.objects.create(name="ops", url="json://127.0.0.1/", service="JSON", topics=["drift"])


def tick():
    """What the scheduler does. Returns the messages that are new."""
    known = set(Notification.objects.values_list("id", flat=True))
    tasks.count_jobs()
    tasks.report_drift()
    return [f"{news.title}\n{news.body}" for news in Notification.objects.exclude(id__in=known).order_by("id")]
