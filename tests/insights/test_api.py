import threading
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test import Client
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewqueue.accounts.models import Token
from reviewqueue.insights.models import Uncounted
from reviewqueue.insights.tally import rollup
from reviewqueue.jobs import decisions
from reviewqueue.jobs.models import Attempt, Finding
from reviewqueue.operations.erasure import erase
from tests.insights.helpers import GOOD, MESSAGE, SORTING, WEDNESDAY, at, go_live, send
from tests.jobs_helper import check_job, run_job, work_off

NONE = {"missing_key": 0, "type_change": 0, "enum_drift": 0, "range_drift": 0, "new_keys": 0}


def rows(api, **query):
    return api.get("drift", **query).json()["rows"]


def test_a_row_for_each_version_counts_jobs_and_not_findings(api, sorting):
    assert rows(api) == []
    for output in (GOOD, {}, {"category": "x", "confidence": 93, "a": 1, "b": 2}, "no JSON"):
        send(api, sorting, output)
    go_live(sorting, prompt="Again.")
    send(api, sorting, GOOD)
    assert rows(api, days=1) == [
        {"workflow": "sorting", "version": 1, "jobs": 4, **dict.fromkeys(NONE, 1)},
        {"workflow": "sorting", "version": 2, "jobs": 1, **NONE},
    ]


@pytest.mark.parametrize("zone", ["UTC", "Asia/Kolkata", "America/St_Johns"])
def test_days_are_of_24_hours(api, sorting, settings, zone):
    settings.TIME_ZONE = zone
    for minutes in (48 * 60 + 1, 48 * 60 - 1, 24 * 60 + 1, 24 * 60 - 1, 0):
        with at(WEDNESDAY - timedelta(minutes=minutes)):
            send(api, sorting, {})
    with at(WEDNESDAY):
        found = [rows(api, days=days)[0] for days in (1, 2, 3, 36500)]
    assert [(row["jobs"], row["missing_key"]) for row in found] == [(2, 2), (4, 4), (5, 5), (5, 5)]


@pytest.mark.parametrize("days", ["0", "-1", "soon", "1.5", "99999999999"])
def test_bad_days(api, days):
    response = api.get("drift", days=days)
    assert (response.status_code, response.json()["field"]) == (422, "days")


def test_a_token_sees_only_its_workflows(api, sorting, make_workflow):
    other = make_workflow("contract", SORTING, slug="other")
    send(api, sorting, GOOD)
    send(api, other, GOOD)
    Token.objects.update(all_workflows=False)
    Token.objects.get().workflows.add(other)
    assert [row["workflow"] for row in rows(api)] == ["other"]
    assert Client().get("/api/v1/drift").status_code == 401


def test_a_mismatch_that_a_template_made_up_for_counts(api, make_workflow, ollama):
    ollama.default = "not JSON"
    job = run_job(make_workflow("inspection"), {"issues": [{"id": "A", "check": "freshness"}]})
    assert job.status == "approved"
    assert rows(api) == [{"workflow": "inspection", "version": 1, "jobs": 1, **NONE, "type_change": 1}]


def test_samples_do_not_count_and_erased_jobs_do(api, sorting):
    check_job(sorting, MESSAGE, {}, is_sample=True)
    job = check_job(sorting, MESSAGE, {})
    decisions.reject(job, "no", actor="ann")
    erase(job, actor="ann")
    assert [(row["jobs"], row["missing_key"]) for row in rows(api)] == [(1, 1)]


OUTPUTS = st.sampled_from([{}, GOOD | {"confidence": 93}, GOOD | {"category": "x", "more": 1}, GOOD])
STEPS = st.lists(
    st.tuples(st.sampled_from(["new", "rerun", "rerun", "count"]), st.integers(0, 30), OUTPUTS), max_size=9
)


@settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(STEPS)
def test_whatever_is_run_again_and_when_the_rows_equal_a_plain_count(api, sorting, ollama, steps):
    with transaction.atomic():
        now = WEDNESDAY
        for action, hours, output in steps:
            now, ollama.default = now + timedelta(hours=hours), output
            with at(now):
                if action == "count":
                    rollup.catch_up()
                elif action == "rerun" and (held := sorting.jobs.filter(status="needs_review").first()):
                    decisions.rerun(held, actor="ann")
                    work_off()
                else:
                    run_job(sorting, MESSAGE)
        for days in (1, 2, 30):
            attempts = Attempt.objects.filter(created_at__gte=now - timedelta(days=days))
            shown = set(Finding.objects.filter(attempt__in=attempts).values_list("guard", "attempt__job"))
            plain = {name: sum(guard == name.removesuffix("s") for guard, _ in shown) for name in NONE}
            jobs = attempts.values("job").distinct().count()
            with at(now):
                assert rows(api, days=days) == [{"workflow": "sorting", "version": 1, "jobs": jobs, **plain}] * (
                    jobs > 0
                )
        transaction.set_rollback(True)


def test_a_crash_while_counting_loses_and_doubles_nothing(api, sorting, monkeypatch):
    for _ in range(5):
        send(api, sorting, {})
    monkeypatch.setattr(rollup, "BATCH", 2)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(rollup, "_count_decisions", lambda *_: 1 / (Uncounted.objects.count() - 1))
        rollup.catch_up()
    assert Uncounted.objects.count() == 3
    assert rows(api)[0]["missing_key"] == 5


@pytest.mark.django_db(transaction=True)
def test_a_job_that_commits_late_is_counted_and_holds_up_no_other(api, sorting, monkeypatch):
    monkeypatch.setattr(type(connection._connections["default"]), "close_if_unusable_or_obsolete", lambda self: None)
    written, may_commit = threading.Event(), threading.Event()

    def slow_job():
        with transaction.atomic():
            check_job(sorting, MESSAGE, {})
            written.set()
            may_commit.wait(30)
        connection.close()

    (thread := threading.Thread(target=slow_job)).start()
    assert written.wait(30)
    check_job(sorting, MESSAGE, GOOD)
    assert [(row["jobs"], row["missing_key"]) for row in rows(api)] == [(1, 0)]
    may_commit.set()
    thread.join()
    assert [(row["jobs"], row["missing_key"]) for row in rows(api)] == [(2, 1)]
