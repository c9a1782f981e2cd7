import csv
import io
import json
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from reviewqueue.jobs import decisions
from reviewqueue.jobs.models import Job
from reviewqueue.operations.erasure import erase
from reviewqueue.setup.exports import formats, records
from reviewqueue.setup.exports.batches import count_due, make_batch
from tests.pages import send_form, signed_in, text_of
from tests.setup import orders


@pytest.fixture
def workflow(make_workflow):
    return make_workflow("contract", orders.SETTINGS)


@pytest.fixture
def clerk(make_user, workflow):
    return signed_in(make_user("clerk", workflow))


def download(client, name):
    return client.get(f"/export/contract/{name}").getvalue().decode("utf-8-sig")


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def next_batch(workflow):
    batch = make_batch(workflow, actor="clerk")
    return batch and [(r["change"], r["replaces_batch"], r["result"]) for r in records.batch_records(batch)]


def test_an_export_has_this_workflows_approved_results_and_nothing_else(clerk, workflow, make_workflow):
    job = orders.passed(workflow, "-4.50", metadata={"order": 7})
    orders.held(workflow), orders.passed(workflow, is_sample=True)
    orders.passed(make_workflow("contract", orders.SETTINGS, slug="theirs"))
    [row] = rows(download(clerk, "results.csv"))
    assert (row["id"], row["result.id"], row["total"], row["metadata"]) == (str(job.id), "", "-4.50", '{"order": 7}')
    assert json.loads(download(clerk, "results.jsonl"))["result"] == {"total": "-4.50"}
    assert len(rows(download(clerk, f"results.csv?since={job.decided_at:%F}&until={job.decided_at:%F}"))) == 1
    assert rows(download(clerk, "results.csv?until=2001-01-01")) == []
    assert "valid date" in text_of(clerk.get("/export/contract/results.csv?since=soon"))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t1", "＝1"])
def test_a_formula_becomes_text(text):
    assert formats.cell(text).startswith("'")


@pytest.mark.parametrize("value", ["-12.50", -3, "a - b", "Notes:\n- one; -2", "help@example.com"])
def test_amounts_and_plain_text_are_untouched(value):
    assert formats.cell(value) == str(value)


def test_no_formula_starts_where_another_separator_would_cut_a_cell():
    assert formats.cell("a;=1+1\n=2") == "a;'=1+1\n'=2"


def test_batches_mark_corrections_and_withdrawals_and_repeat_nothing(workflow):
    job, waiting = orders.passed(workflow, "1"), orders.held(workflow)
    orders.passed(workflow, is_sample=True)
    assert next_batch(workflow) == [("new", None, {"total": "1"})]
    decisions.approve(job, job.output, actor="clerk")  # an audit that confirms it
    decisions.reject(waiting, "Spam", actor="clerk")
    assert next_batch(workflow) is None
    decisions.approve(job, {"total": "2"}, actor="clerk")
    decisions.approve(job, {"total": "3"}, actor="clerk")
    assert count_due(workflow) == {"corrected": 1}
    assert next_batch(workflow) == [("corrected", 1, {"total": "3"})]
    decisions.reject(job, "A slip", actor="clerk")
    decisions.approve(job, {"total": "3"}, actor="clerk")
    assert next_batch(workflow) is None
    decisions.reject(job, "Not ours", actor="clerk")
    assert next_batch(workflow) == [("withdrawn", 2, None)]
    decisions.approve(job, {"total": "3"}, actor="clerk")
    assert next_batch(workflow) == [("new", None, {"total": "3"})]


def test_a_batch_downloads_unchanged_until_its_job_is_erased(clerk, workflow):
    job = orders.passed(workflow, "77.70")
    send_form(clerk, "/export/contract/", "Make the next batch")
    before = [download(clerk, f"batches/1.{format}") for format in ("csv", "jsonl")]
    decisions.approve(job, {"total": "2"}, actor="clerk")
    assert [download(clerk, f"batches/1.{format}") for format in ("csv", "jsonl")] == before and "77.70" in before[0]
    erase(job, actor="admin")
    [row] = rows(download(clerk, "batches/1.csv"))
    assert (row["erased"], row["total"], row["headline"]) == ("true", "", "")


def test_a_decision_that_commits_late_is_in_the_next_batch(transactional_db, workflow):
    late, decided, may_commit = orders.held(workflow), threading.Event(), threading.Event()

    def decide_slowly():
        with transaction.atomic():
            decisions.approve(late, {"total": "late"}, actor="clerk")
            decided.set()
            may_commit.wait(20)
        connection.close()

    with ThreadPoolExecutor() as pool:
        deciding = pool.submit(decide_slowly)
        assert decided.wait(20)
        orders.passed(workflow, "early")
        first = next_batch(workflow)
        may_commit.set()
        deciding.result()
    assert (first, next_batch(workflow)) == ([("new", None, {"total": "early"})], [("new", None, {"total": "late"})])


def test_memory_does_not_grow_with_the_rows(clerk, workflow, monkeypatch):
    monkeypatch.setattr(records, "CHUNK", 50)
    columns = Job.objects.values().get(id=orders.passed(workflow, "9" * 2000).id)
    del columns["id"]

    def peak_with(more):
        Job.objects.bulk_create(Job(**columns) for _ in range(more))
        response = clerk.get("/export/contract/results.csv")
        tracemalloc.start()
        lines = sum(chunk.count(b"\n") for chunk in response.streaming_content)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert lines == Job.objects.count() + 1
        return peak

    small = peak_with(450)
    assert peak_with(2000) < small * 1.3
