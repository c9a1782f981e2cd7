"""Outages too long to sit through, with the clock moved instead."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone

from reviewqueue.delivery.models import Delivery
from reviewqueue.jobs.revival import revive_untouched
from reviewqueue.llm.client import HELLO, Models, ModelUnavailable
from tests.faults.cluster import ORDER, order
from tests.jobs_helper import run_job, work_off


def test_a_hung_ollama_is_not_waited_for_call_after_call(ollama, monkeypatch):
    monkeypatch.setenv("REVIEWQUEUE_MODEL_TIMEOUT", "1")
    ollama.fault = "hang"
    for _ in ("the call that times out", "the probe"):
        with pytest.raises(ModelUnavailable, match="in time"):
            Models().chat(HELLO, max_tokens=5)

    ollama.fault = None
    with pytest.raises(ModelUnavailable, match="in time"):
        Models().chat(HELLO, max_tokens=5)
    assert ollama.chats == []

    time.sleep(1)
    assert Models().chat(HELLO, max_tokens=5).text == "{}"


def test_an_answer_that_ollama_gave_up_on_is_cut_off_and_no_outage(ollama):
    ollama.chat = lambda request: {"message": {"content": "0" * 30}, "done": False}
    assert Models().chat(HELLO, max_tokens=50).cut_off


def test_an_input_that_itself_makes_the_model_fail_comes_to_rest_in_review(ollama, make_workflow, settings):
    settings.MODEL_DEADLINE_SECONDS = 0
    ollama.fault = "500"
    job = run_job(make_workflow("contract", {"schema": ORDER}), order(1))
    for _ in range(5):
        ollama.fault = None
        revive_untouched()
        ollama.fault = "500"
        work_off()
    job.refresh_from_db()
    assert (job.status, job.attempts.count()) == ("needs_review", 3)
    assert "model_failed" in job.reasons


def test_a_receivers_first_success_releases_what_piled_up_but_only_once(ollama, receiver, make_workflow):
    workflow = make_workflow("contract", {"schema": ORDER}, endpoint=receiver.url, allowed_hosts=["127.0.0.1"])
    ollama.default = {"number": 1}

    def refused_job():
        receiver.status = 503
        deliveries = Delivery.objects.filter(job_id=run_job(workflow, order(1)).id)
        deliveries.update(due_at=timezone.now() + timedelta(hours=1))
        receiver.status = 200
        return deliveries

    piled_up = refused_job()
    run_job(workflow, order(2))
    assert piled_up.get().status == "delivered"

    piled_up.update(status="pending", due_at=timezone.now() + timedelta(hours=1))  # as if it alone were refused
    run_job(workflow, order(3))
    assert piled_up.get().status == "pending"
