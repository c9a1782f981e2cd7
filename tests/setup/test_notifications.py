import json
from datetime import timedelta

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from reviewqueue.delivery.channels import inert
from reviewqueue.delivery.models import Channel, Notification, Topic
from reviewqueue.delivery.notifications import notify
from reviewqueue.jobs import decisions
from reviewqueue.jobs.intake import Submission, submit
from reviewqueue.jobs.models import Job
from reviewqueue.operations.erasure import erase
from reviewqueue.setup.tasks import find_overdue, send_notifications
from reviewqueue.workflows.kinds import get_recipe
from tests.jobs_helper import run_job
from tests.pages import send_form, signed_in, text_of
from tests.setup import orders


@pytest.fixture
def workflow(make_workflow):
    return make_workflow("contract", orders.SETTINGS, name="Orders")


@pytest.fixture
def listen(db, receiver):
    def make(*topics, workflow=None, name="all"):
        url = f"{receiver.url.replace('http', 'json')}/{name}"
        return Channel.objects.create(name=name, url=url, topics=list(topics or Topic.values), workflow=workflow)

    return make


@pytest.fixture
def heard(receiver):
    def after(**time):
        """Let that much time pass, run a tick, and return the messages that it got through."""
        passed = timedelta(**time)
        Notification.objects.update(created_at=F("created_at") - passed, sent_at=F("sent_at") - passed)
        Channel.objects.update(resting_until=F("resting_until") - passed)
        receiver.calls.clear()
        send_notifications()
        return [json.loads(call.body) | {"to": call.path} for call in receiver.calls if call.status == 200]

    return after


def test_three_hundred_waiting_items_make_one_message(listen, heard, workflow):
    listen()
    first, *_ = [orders.held(workflow) for _ in range(3)]
    for number in range(297):
        notify(f"more {number}", Topic.WAITING, "Waiting", "An order", workflow)
    assert heard() == []
    [message] = heard(minutes=1)
    assert message["title"] == "Orders: 300 items are waiting for review"
    assert f"http://127.0.0.1:8000/items/{first.id}/" in message["message"] and "And 290 more" in message["message"]
    assert heard(hours=1) == []


def test_news_gathers_while_the_workflow_is_busy_but_not_for_ever(listen, heard, workflow):
    listen()
    orders.held(workflow)
    submit(workflow, Submission({"text": "Still in line"}))
    assert (len(heard(minutes=20)), len(heard(minutes=11))) == (0, 1)


def test_a_trickle_is_paced(listen, heard, workflow):
    listen()
    counts = []
    for minutes in (1, 1, 1, 9):
        orders.held(workflow)
        counts.append(len(heard(minutes=minutes)))
    assert counts == [1, 0, 0, 1]


def test_samples_and_items_already_decided_are_not_announced(listen, heard, workflow):
    listen()
    orders.held(workflow, is_sample=True)
    decisions.reject(orders.held(workflow), "Spam", actor="clerk")
    assert heard(minutes=1) == []


def test_a_channel_hears_its_own_topics_and_workflow(listen, heard, workflow, make_workflow):
    listen(), listen(workflow=workflow, name="ours"), listen(workflow=make_workflow("faq"), name="theirs")
    listen(Topic.URGENT, name="urgent")
    notify("one", Topic.DRIFT, "Drift", "In orders", workflow)
    assert sorted(message["to"] for message in heard()) == ["/all", "/ours"]
    notify("two", Topic.DRIFT, "Drift", "Everywhere")
    assert [message["to"] for message in heard(minutes=2)] == ["/all"]


def test_a_key_is_told_once_and_only_if_its_transaction_commits(listen, heard):
    listen()
    with transaction.atomic():
        notify("undone", Topic.DRIFT, "Drift", "Never happened")
        transaction.set_rollback(True)
    notify("key", Topic.DRIFT, "Drift", "Once")
    assert [message["message"] for message in heard()] == ["Once"]
    notify("key", Topic.DRIFT, "Drift", "Once")
    assert heard(hours=1) == [] and Notification.objects.get().body == ""


def test_a_message_outlasts_a_failing_service_and_a_killed_sender(listen, heard, receiver):
    listen()
    notify("key", Topic.DRIFT, "Drift", "Kept")
    receiver.status = 500
    assert heard() == [] and Channel.objects.get().failures == 1
    receiver.status = 200
    Channel.objects.update(resting_until=timezone.now() + timedelta(minutes=1))  # as a killed sender leaves its lease
    assert (len(heard()), len(heard(minutes=2)), Channel.objects.get().failures) == (0, 1, 0)


def test_an_overdue_item_is_told_once(listen, heard, workflow):
    listen(Topic.OVERDUE)
    late, _ = orders.held(workflow), orders.held(workflow)
    Job.objects.filter(id=late.id).update(overdue_at=timezone.now())
    find_overdue()
    assert [message["title"] for message in heard(minutes=1)] == ["Orders: an item is overdue"]
    find_overdue()
    assert heard(hours=2) == []


def test_an_urgent_review_is_told_at_once(listen, heard, make_workflow, ollama):
    listen()
    run_job(make_workflow("review_reply"), {"text": "We got food poisoning and went to hospital.", "rating": 1})
    assert [message["title"] for message in heard()] == ["review_reply: an urgent item is waiting"]


def test_a_hot_lead_is_told_unless_it_is_erased_first(listen, heard, make_workflow, ollama):
    listen(Topic.RESULTS)
    workflow, hot = make_workflow("lead"), get_recipe("lead").samples[0]
    ollama.default = {"has_budget": True, "is_decision_maker": True, "timeline_weeks": 3, "company_size": 60}
    erase(run_job(workflow, hot), actor="admin")
    kept = run_job(workflow, hot)
    [message] = heard()
    assert "A hot lead" in message["title"] and str(kept.id) in message["message"]


def test_a_customers_words_are_no_mention_link_or_markup(listen, heard, workflow):
    listen()
    orders.held(workflow, "<!channel> @everyone [pay](https://example.com) <b>now</b>")
    [words, link] = heard(minutes=1)[0]["message"].splitlines()
    assert "everyone" in words and link.startswith("http://127.0.0.1:8000/items/")
    assert [mark for mark in ("<", ">", "@e", "](", "://", "example.com") if mark in words] == []
    assert inert("Total 12.50, café") == "Total 12.50, café"


def test_a_channel_is_added_tested_and_narrowed_and_its_url_is_never_shown(make_user, receiver, workflow, heard):
    root, url = signed_in(make_user("root", superuser=True)), f"{receiver.url.replace('http', 'json')}/hush"
    typed = {"name": "Office", "topics": Topic.values}
    assert "does not understand" in text_of(send_form(root, "/notifications/", "Save", typed | {"address": "nonsense"}))
    send_form(root, "/notifications/", "Save", typed | {"address": url})
    assert "took the test" in text_of(send_form(root, "/notifications/", "Send a test"))
    page = f"/notifications/{Channel.objects.get().id}/"
    assert b"hush" not in root.get(page).content
    notify("elsewhere", Topic.DRIFT, "Drift", "Of another workflow")
    send_form(root, page, "Save", typed | {"workflow": workflow.id})
    assert Channel.objects.get().url == url and heard() == []
