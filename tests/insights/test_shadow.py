from datetime import timedelta

import pytest
from django.utils import timezone

from reviewqueue.delivery.models import Delivery
from reviewqueue.insights import shadow
from reviewqueue.insights.models import ShadowResult, ShadowRun
from reviewqueue.insights.shadow_report import report
from reviewqueue.jobs import decisions
from reviewqueue.jobs.intake import Submission, submit
from reviewqueue.jobs.models import Job
from reviewqueue.operations.erasure import erase
from reviewqueue.workflows.versions import add_version
from tests.insights.helpers import GOOD, MESSAGE, SORTING, at, signed_in, text_of
from tests.jobs_helper import run_job, work_off

ADDRESS = "/workflows/sorting/versions/2/shadow/"
HTMX = {"HX-Request": "true"}


@pytest.fixture
def draft(sorting, ollama):
    ollama.default = GOOD
    return add_version(sorting, SORTING | {"prompt": "Think of sales.", "model": "other"})


def work():
    steps = 0
    while shadow.step():
        steps += 1
    return steps


def test_past_inputs_are_compared_and_nothing_is_delivered(sorting, draft, ollama, admin):
    jobs = [run_job(sorting, MESSAGE) for _ in range(4)]
    for job in jobs[:2]:
        decisions.approve(job, GOOD | {"category": "sales"}, actor="ann")
    sorting.endpoint = "https://example.com/hook"
    sorting.save()
    before, client = list(Job.objects.order_by("id").values()), signed_in(admin)
    assert "0 of 3 past inputs" in text_of(client.post(ADDRESS, {"inputs": "past", "size": 3}, headers=HTMX))
    ollama.default = GOOD | {"category": "sales"}
    assert work() == 3
    assert ollama.chats[-1]["model"] == "other"
    assert "Think of sales." in ollama.chats[-1]["messages"][0]["content"]
    page = text_of(client.get(ADDRESS, headers=HTMX))
    assert "Finished: 3 of 3 inputs" in page
    assert "Accuracy 0 of 2 (0%) 2 of 2 (100%)" in page
    assert "Wrong and passed 2 of 2 (100%) 0 of 2 (0%)" in page
    assert "category: billing → sales" in page
    assert list(Job.objects.order_by("id").values()) == before
    assert not Delivery.objects.exists()


def test_live_inputs_wait_for_real_work(sorting, draft):
    run_job(sorting, MESSAGE)
    run = shadow.start(draft, 2, live_inputs=True)
    assert work() == 0
    run_job(sorting, MESSAGE)
    submit(sorting, Submission(MESSAGE))
    assert work() == 0
    work_off()
    run_job(sorting, MESSAGE)
    assert work() == 2
    run.refresh_from_db()
    assert run.finished_at


def test_an_outage_is_no_result_even_where_a_template_would_stand_in(make_workflow, ollama):
    workflow = make_workflow("review_reply")
    run_job(workflow, {"text": "The soup was lovely.", "rating": 5})
    run = shadow.start(add_version(workflow, {"prompt": "Be warm."}), 5, live_inputs=False)
    ollama.fault = "500"
    work()
    run.refresh_from_db()
    assert "Ollama answered 500" in run.trouble
    assert report(run).done == 0
    ollama.fault = None
    with at(timezone.now() + timedelta(minutes=5)):
        work()
    assert report(run).rows[0] == ["Accuracy", "no labels", "no labels"]


def test_one_input_at_a_time_and_a_killed_worker_loses_none(sorting, draft, monkeypatch):
    for _ in range(2):
        run_job(sorting, MESSAGE)
    run = shadow.start(draft, 5, live_inputs=False)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(shadow, "measure", lambda task: exit(1))
        shadow.step()
    assert work() == 0
    with at(timezone.now() + timedelta(seconds=shadow.STEP_SECONDS + 1)):
        assert work() == 2
    assert (report(run).done, report(run).changes) == (2, [])


def test_a_draft_is_not_told_what_the_job_itself_taught(make_workflow, ollama):
    workflow = make_workflow("triage")
    job = run_job(workflow, {"body": "Zebra quartz umbrella."})
    decisions.approve(job, {"category": "sales"}, actor="ann")
    assert workflow.lessons.exists()
    shadow.start(add_version(workflow, {"threshold": 0.81}), 5, live_inputs=False)
    work()
    assert ShadowResult.objects.get().output == job.attempt.output


def test_erasing_a_job_drops_its_shadow(sorting, draft):
    job = run_job(sorting, MESSAGE)
    shadow.start(draft, 5, live_inputs=False)
    work()
    erase(job, actor="ann")
    assert not ShadowResult.objects.exists()


def test_a_bad_size_starts_nothing_and_a_run_can_be_stopped(sorting, draft, admin):
    run_job(sorting, MESSAGE)
    client = signed_in(admin)
    assert "1000" in text_of(client.post(ADDRESS, {"inputs": "past", "size": 5000}, headers=HTMX))
    assert not ShadowRun.objects.exists()
    client.post(ADDRESS, {"inputs": "past", "size": 5})
    assert "Finished: 0 of 1" in text_of(client.post(ADDRESS, {"stop": ""}, follow=True))
    assert work() == 0
