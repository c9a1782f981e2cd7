import json

import pytest
from django.db import IntegrityError, transaction
from standardwebhooks import Webhook

from reviewqueue.jobs import decisions
from reviewqueue.jobs.models import Job
from reviewqueue.jobs.states import Stale
from reviewqueue.workflows.versions import activate, add_version
from tests.jobs_helper import check_job, run_job, work_off

SCHEMA = {
    "type": "object",
    "required": ["size", "count"],
    "properties": {"size": {"enum": ["small", "large"]}, "count": {"type": "integer", "minimum": 1}},
}
ORDER = {"text": "Two large boxes"}
GOOD = {"size": "large", "count": 2}


@pytest.fixture
def orders(make_workflow, receiver, ollama):
    return make_workflow("contract", {"schema": SCHEMA}, "orders", endpoint=receiver.url, allowed_hosts=["127.0.0.1"])


def test_a_passing_job_is_stored_with_its_call_and_delivered_signed(api, orders, ollama, receiver):
    ollama.say(GOOD | {"reasoning": "it says so"})
    accepted = api.post("workflows/orders/jobs", {"input": ORDER, "metadata": {"row": 7}})
    assert (accepted.status_code, accepted.json()["status"], accepted.json()["result"]) == (202, "queued", None)
    work_off()

    job = api.get(f"jobs/{accepted.json()['id']}").json()
    assert (job["status"], job["result"], job["metadata"]) == ("approved", GOOD, {"row": 7})
    assert (job["workflow_version"], job["revision"], job["origins"]) == (1, 1, {"size": "model", "count": "model"})
    (call,) = Job.objects.get().attempt.calls
    assert "reasoning" in call["text"] and call["prompt_tokens"] and "Two large boxes" in json.dumps(call["prompt"])
    (callback,) = receiver.calls
    body = Webhook(orders.secret).verify(callback.body, callback.headers)
    assert (body["type"], body["data"]) == ("job.approved", job)


def test_a_broken_contract_is_quarantined_with_its_raw_output_and_not_retried(api, orders, ollama, receiver):
    ollama.say('{"size": "Large", "count": 2}')
    job = run_job(orders, ORDER)
    assert (job.status, job.tray, job.reasons) == ("needs_review", "quarantined", ["enum_drift"])
    assert job.attempt.calls[0]["text"] == '{"size": "Large", "count": 2}'
    assert (len(ollama.chats), receiver.calls) == (1, [])
    assert api.get(f"jobs/{job.id}").json()["result"] is None
    with pytest.raises(decisions.BrokenContract):
        decisions.approve(job, job.output, actor="ops")


def test_an_edit_is_delivered_and_a_correction_is_the_next_revision(orders, receiver):
    job = check_job(orders, ORDER, {"size": "huge", "count": 2}, callback_url=f"{receiver.url}/once?sig=a%2Fb")
    decisions.approve(job, GOOD, actor="ops")
    assert job.origins == {"size": "reviewer", "count": "model"}
    decisions.approve(job, GOOD, actor="ops")  # unchanged, so no revision
    decisions.reject(job, "cancelled", actor="ops")
    work_off()

    sent = [(call.path, call.job["revision"], call.job["status"], call.job["result"]) for call in receiver.calls]
    assert sent == [("/once?sig=a%2Fb", 1, "approved", GOOD), ("/", 1, "approved", GOOD), ("/", 2, "rejected", None)]
    assert len({call.headers["webhook-id"] for call in receiver.calls}) == 2
    assert [event.type for event in job.events.all()] == ["held", "approved", "confirmed", "rejected"]


def test_of_two_decisions_on_one_reading_only_the_first_counts(orders):
    job = check_job(orders, ORDER, {})
    other = Job.objects.get()
    decisions.approve(job, GOOD, actor="first")
    with pytest.raises(Stale):
        decisions.reject(other, "no", actor="second")
    assert Job.objects.get().status == "approved"


def test_a_job_keeps_its_version_and_a_rerun_takes_the_live_one(orders):
    job = check_job(orders, ORDER, {"size": "huge", "count": 2})
    activate(add_version(orders, {"schema": {"type": "object"}}))
    assert Job.objects.get().version_number == 1
    decisions.rerun(job, actor="ops")
    work_off()
    job.refresh_from_db()
    assert (job.status, job.version_number, job.attempts.count()) == ("approved", 2, 2)


def test_review_all_holds_what_passes(make_workflow):
    job = check_job(make_workflow("contract", {"schema": SCHEMA, "review_all": True}), ORDER, GOOD)
    assert (job.status, job.tray, job.attempt.verdict) == ("needs_review", "drafts", "pass")


def test_the_database_refuses_to_rewrite_versions_and_events(orders):
    job = check_job(orders, ORDER, GOOD)
    for change in (lambda: orders.versions.update(settings={}), lambda: job.events.update(actor="someone")):
        with pytest.raises(IntegrityError), transaction.atomic():
            change()
