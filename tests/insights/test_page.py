import html
import re
from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviewqueue.accounts.models import Role
from reviewqueue.delivery.models import Delivery
from reviewqueue.insights import audit
from reviewqueue.insights.models import Tally
from reviewqueue.jobs import decisions
from reviewqueue.operations.erasure import erase
from tests.insights.helpers import GOOD, MESSAGE, SORTING, WEDNESDAY, at, send, signed_in, text_of
from tests.jobs_helper import check_job


def test_each_person_sees_only_their_workflows(api, sorting, make_workflow, make_user, client):
    secret = make_workflow("contract", SORTING, slug="secret")
    send(api, sorting, GOOD)
    send(api, secret, GOOD | {"category": "hidden"})
    viewer, outsider = signed_in(make_user("vi", sorting, Role.VIEWER)), signed_in(make_user("out"))
    page = text_of(viewer.get("/drift/"))
    assert "1 job, and 100% needed no person" in page
    assert "Backlog 0" in page
    assert not re.search("secret|hidden", page)
    assert viewer.get("/drift/?workflow=secret").status_code == 404
    assert "No job was judged" in text_of(outsider.get("/drift/"))
    assert client.get("/drift/").status_code == 302


@pytest.mark.parametrize("week", ["", "0001-01-01", "9999-12-31", "soon", "2026-02-30", "\x00"])
def test_any_week_gives_a_page(drift_page, week):
    assert "No job was judged" in drift_page(week=week)


def test_a_models_text_stays_text_and_goes_when_erased(sorting, admin):
    job = check_job(sorting, MESSAGE, GOOD | {"category": "<b>Ann Lee</b>", "<i>": 1})
    page = signed_in(admin).get("/drift/").content.decode()
    assert "&lt;b&gt;Ann Lee" in page
    assert "<b>Ann" not in page
    assert "<i>" not in page
    decisions.reject(job, "no", actor="ann")
    erase(job, actor="ann")
    page = signed_in(admin).get("/drift/").content.decode()
    assert "Enum drift" in page
    assert "Ann Lee" not in page + str(list(Tally.objects.values()))


def test_false_alarms_and_time_to_decision(make_workflow, drift_page, ollama):
    triage, unsure = make_workflow("triage"), {"category": "billing", "confidence": 0.5}
    with at(WEDNESDAY):
        jobs = [check_job(triage, {"body": "I was charged twice on my invoice."}, unsure) for _ in range(5)]
    with at(WEDNESDAY + timedelta(minutes=17)):
        decisions.approve(jobs[0], jobs[0].output, actor="ann")
        decisions.approve(jobs[1], jobs[1].output | {"category": "sales"}, actor="ann")
        decisions.reject(jobs[2], "no", actor="ann")
        page = drift_page()
    assert "5 0 33% of 3" in page
    assert "Time to decision p50 17 min" in page
    assert "Backlog 2" in page


def test_the_audit_gives_the_rate_of_escapes_and_corrections_are_revisions(make_workflow, drift_page):
    workflow = make_workflow("contract", SORTING | {"audit_share": 1}, endpoint="https://example.com/hook")
    jobs = [check_job(workflow, MESSAGE, GOOD) for _ in range(10)]
    assert list(workflow.jobs.values_list("status", "tray").distinct()) == [("approved", "audit")]
    assert Delivery.objects.count() == 10
    decisions.approve(jobs[0], GOOD | {"category": "sales"}, actor="ann")
    for job in jobs[1:]:
        decisions.approve(job, job.output, actor="ann")
    assert list(Delivery.objects.filter(revision=2).values_list("job_id", flat=True)) == [jobs[0].id]
    assert Delivery.objects.count() == 11
    assert "1 of 10 audited results was wrong" in drift_page()
    assert "(95% confidence: 1.8% to 40%)" in drift_page()


def test_the_audit_takes_its_share_of_what_no_one_sees(make_workflow, monkeypatch):
    draws = iter([0.019, 0.021])
    monkeypatch.setattr(audit, "draw", lambda: next(draws))
    usual = make_workflow("contract", SORTING)
    reviewed = make_workflow("contract", SORTING | {"audit_share": 1, "review_all": True}, slug="reviewed")
    jobs = [(usual, {}), (reviewed, GOOD), (usual, GOOD), (usual, GOOD)]
    trays = [check_job(workflow, MESSAGE, output).tray for workflow, output in jobs]
    assert trays == ["quarantined", "drafts", "audit", ""]


@pytest.mark.parametrize("figure", [r'href="([^"]+)">Range drift in', r'href="([^"]+)">Held by the guards'])
def test_a_figure_links_to_its_items(api, sorting, admin, figure):
    send(api, sorting, GOOD, {"text": "A fine one"})
    send(api, sorting, GOOD | {"confidence": 93}, {"text": "A drifted one"})
    client = signed_in(admin)
    link = re.search(figure, client.get("/drift/").content.decode())[1]
    queue = text_of(client.get(html.unescape(link)))
    assert "A drifted one" in queue
    assert "A fine one" not in queue


def test_more_jobs_take_no_more_queries(sorting, admin):
    client, counts, chance = signed_in(admin), [], Random(0)
    for jobs in (2, 15):
        for _ in range(jobs):
            check_job(sorting, MESSAGE, GOOD | {"confidence": chance.randint(2, 99), "more": 1})
        client.get("/drift/")
        with CaptureQueriesContext(connection) as queries:
            client.get("/drift/")
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("value", [10**29, -1e29, 0, 1e-320, True, "x" * 500, [1], "1.5"])
def test_any_watched_value_can_be_counted_and_drawn(make_workflow, drift_page, value):
    schema = {"type": "object", "properties": {"n": {"type": "number"}, "e": {"enum": [value, 2]}}}
    workflow = make_workflow("contract", {"schema": schema})
    for output in ({"n": value}, {"e": value}, {"n": 2, "e": 2}):
        check_job(workflow, MESSAGE, output)
    assert "3 jobs" in drift_page()
