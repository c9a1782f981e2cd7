import pytest
from django.utils import timezone

from reviewqueue.accounts.tokens import create_token
from reviewqueue.jobs.intake import Submission, submit
from reviewqueue.operations import pulses
from reviewqueue.operations.models import Pulse


@pytest.fixture
def running(db):
    Pulse.objects.create(name="worker", queues=["slow", "quick", "deliver", "upkeep"], seen_at=timezone.now())
    pulses.note_scheduler()


def test_reviewers_see_a_banner_only_when_processing_has_stopped(client, running, make_user, make_workflow):
    client.force_login(make_user("ops", make_workflow()))
    assert "banner" not in client.get("/").text
    Pulse.objects.filter(name="worker").update(model_trouble="Ollama did not answer")
    assert "The model is not ready" in client.get("/").text
    Pulse.objects.filter(name="scheduler").update(seen_at=timezone.now() - pulses.SILENT_AFTER)
    assert "Processing has stopped" in client.get("/").text


@pytest.mark.parametrize(("fault", "said"), [("down", "did not answer"), ("missing", "Not loaded yet")])
def test_a_worker_reports_what_is_wrong_with_its_ollama(ollama, fault, said):
    assert pulses.model_trouble() == ""
    ollama.fault = fault
    assert said in pulses.model_trouble()


def test_metrics_need_a_token_and_show_only_its_workflows(client, running, make_workflow):
    mine, other = make_workflow(slug="mine"), make_workflow(slug="other")
    for workflow in (mine, mine, other):
        submit(workflow, Submission({"text": "Total 1.00"}))
    assert client.get("/metrics").status_code == 401
    text = client.get("/metrics", headers={"Authorization": f"Bearer {create_token('m', [mine])}"}).text
    assert 'reviewqueue_jobs{status="queued",workflow="mine"} 2.0' in text and "other" not in text
    assert 'reviewqueue_workers{queue="slow"} 1.0' in text and 'reviewqueue_model_up{worker="worker"} 1.0' in text


def test_the_status_page_shows_depth_and_workers(client, running, make_user, make_workflow):
    submit(make_workflow(), Submission({"text": "Total 1.00"}))
    client.force_login(make_user("root", superuser=True))
    page = client.get("/status/")
    assert page.context["depths"][0].jobs["queued"] == 1 and page.text.count("Working") == 2
