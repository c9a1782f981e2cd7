from datetime import UTC, datetime

import pytest
from django.utils import timezone

from reviewqueue.accounts.models import Role
from reviewqueue.delivery.models import Notification
from reviewqueue.insights.models import Tally
from reviewqueue.insights.sample_history import add_sample_history
from reviewqueue.jobs import decisions
from reviewqueue.jobs.models import Job
from reviewqueue.workflows.models import Workflow
from tests.insights.helpers import GOOD, at, listen, send, signed_in, tick
from tests.jobs_helper import check_job


@pytest.mark.parametrize("moment", [datetime(2026, 3, 23, 0, 1, tzinfo=UTC), datetime(2026, 3, 29, 23, tzinfo=UTC)])
def test_it_shows_its_incidents_on_any_day_and_troubles_no_one(drift_page, ollama, moment):
    listen()
    with at(moment):
        add_sample_history()
        jobs = Job.objects.count()
        add_sample_history()
        page = drift_page()
        assert tick() == []
        assert not Job.objects.filter(updated_at__gt=timezone.now()).exists()
    for said in ("Sample data", "0–1 to 0–100", "began with version 2", "one value: 85", "15% more"):
        assert said in page
    assert Job.objects.filter(is_sample=True).count() == jobs > 500
    assert Job.objects.exclude(tray="").count() <= 6
    assert not (ollama.chats or ollama.embedded or Notification.objects.exists())


def test_removing_it_leaves_all_that_is_real(api, admin, make_workflow, make_user, ollama, drift_page):
    triage = make_workflow("triage")
    add_sample_history()
    for text, is_sample in (("A sample", True), ("A real one", False)):
        job = check_job(triage, {"body": text}, GOOD | {"confidence": 0.1}, is_sample=is_sample)
        decisions.approve(job, job.output, actor="ann")
    send(api, Workflow.objects.get(slug="sample-orders"), {})
    assert signed_in(make_user("ann", triage, Role.ADMIN)).post("/drift/remove-samples/").status_code == 403
    assert signed_in(admin).post("/drift/remove-samples/").status_code == 302
    assert Job.objects.count() == 2
    assert [lesson.data["text"] for lesson in triage.lessons.all()] == ["A real one"]
    rows = api.get("drift", days=99).json()["rows"]
    assert [(row["workflow"], row["jobs"]) for row in rows] == [("sample-orders", 1), ("triage", 1)]
    assert (Workflow.objects.count(), Tally.objects.count()) == (2, 2)
    assert "Sample data" not in drift_page()
