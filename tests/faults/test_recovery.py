"""What becomes of particular jobs when a worker or its model fails."""

import subprocess
import time

import httpx
import psutil
import pytest

from reviewqueue.jobs.tasks import TURN_SECONDS
from reviewqueue.local import roles
from tests.faults.cluster import QUESTION, WORKERS, Cluster, invoice, model, order
from tests.stack import SHORT_TIMES, until

BACKLOG = 1000


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    times = SHORT_TIMES | {"REVIEWQUEUE_MODEL_DEADLINE_SECONDS": 8, "REVIEWQUEUE_LEASE_SECONDS": 3}
    with Cluster(tmp_path_factory.mktemp("cluster"), **times) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared):
    yield shared
    for ollama in shared.ollamas:
        ollama.fault, ollama.default = None, model


def guards_of(job):
    return {finding["guard"] for finding in job["findings"]}


def wait_for_status(cluster, job, status):
    until(lambda: cluster.job(job["id"])["status"] == status, f"a job to be {status}")
    return cluster.job(job["id"])


def test_two_workers_share_the_jobs_and_each_asks_its_own_ollama(cluster):
    before = [len(ollama.chats) for ollama in cluster.ollamas]

    def asked():
        return [len(ollama.chats) - earlier for ollama, earlier in zip(cluster.ollamas, before, strict=True)]

    with cluster.model_held():
        jobs = [cluster.submit("orders", order(number)) for number in range(12)]
        until(lambda: asked() == [2, 2], "each worker to take as many jobs as it has processes")
    assert [wait_for_status(cluster, job, "approved")["result"]["number"] for job in jobs] == list(range(12))
    assert sum(asked()) == 12


def test_a_worker_without_its_ollama_leaves_the_jobs_to_the_other(cluster):
    cluster.ollamas[0].fault = "down"
    jobs = [cluster.submit("orders", order(number)) for number in range(8)]
    assert [wait_for_status(cluster, job, "approved")["result"]["number"] for job in jobs] == list(range(8))


def test_a_job_that_keeps_killing_its_worker_ends_in_review_with_the_cause(cluster):
    def kill_the_caller(request):
        if "poison" in request["messages"][-1]["content"]:
            for worker in WORKERS:
                for process in psutil.Process(cluster.child("slow-worker", of=worker).pid).children():
                    process.kill()
        return model(request)

    for ollama in cluster.ollamas:
        ollama.default = kill_the_caller
    job = wait_for_status(cluster, cluster.submit("orders", {"text": "poison"}), "needs_review")
    assert "The worker stopped 3 times" in job["findings"][0]["message"]
    assert cluster.submit("orders", order(1), wait=60)["status"] == "approved"


def test_a_worker_that_answers_pings_but_consumes_nothing_is_replaced(cluster):
    deaf = [cluster.child("slow-worker", of=worker).pid for worker in WORKERS]
    command = [*roles.CELERY, "control", "--timeout=3", "cancel_consumer", "slow"]
    subprocess.run(command, env=cluster.variables(), check=True, capture_output=True)
    assert cluster.submit("orders", order(1), wait=100)["status"] == "approved"
    assert [cluster.child("slow-worker", of=worker).pid for worker in WORKERS] != deaf


def test_in_an_outage_prose_uses_templates_and_the_rest_waits_then_goes_to_review_then_runs_again(cluster):
    cluster.set_ollamas("down")
    left, opened = (cluster.submit("orders", order(number)) for number in (1, 2))
    bill = cluster.submit("invoice", invoice(39))
    reply = cluster.submit("review_reply", {"text": "Lovely soup.", "rating": 5}, wait=60)
    assert reply["origins"] == {"reply": "template"}

    for job in (left, opened, bill):
        assert "model_down" in guards_of(wait_for_status(cluster, job, "needs_review"))
        events = cluster.sql("SELECT type FROM jobs_event WHERE job_id = %s ORDER BY id", job["id"])
        assert [event.type for event in events][:2] == ["waiting_for_model", "held"]
    [stored] = cluster.sql("SELECT output::json FROM jobs_job WHERE id = %s", bill["id"])
    assert (stored.output["invoice_number"], stored.output["total"]) == ("10039", "40.00")
    with cluster.browser() as browser:
        browser.get(f"/items/{opened['id']}/").raise_for_status()

    cluster.set_ollamas(None)
    assert wait_for_status(cluster, left, "approved")["result"] == {"number": 1}
    assert cluster.job(opened["id"])["status"] == "needs_review"


def test_no_input_is_judged_on_a_cut_prompt_or_a_cut_answer(cluster):
    for fault in ("too_long", "cut_off"):
        cluster.set_ollamas(fault)
        job = cluster.submit("orders", order(1), wait=60)
        assert job["status"] == "needs_review" and fault in guards_of(job)
    chats = [chat for ollama in cluster.ollamas for chat in ollama.chats]
    assert {(chat["truncate"], chat["shift"]) for chat in chats} == {(False, False)}


def test_a_backlog_of_invoices_keeps_no_question_callback_or_page_waiting(cluster):
    """Every process that reads invoices is held in the model, so none of this can have waited for one."""
    waiting = "jobs_job WHERE lane = 'slow' AND status IN ('queued', 'running')"
    with cluster.model_held(), cluster.browser() as browser:
        for number in range(100, 100 + BACKLOG):
            cluster.submit("invoice", invoice(number))
        answer = cluster.submit("faq", QUESTION, wait=60)
        until(lambda: answer["id"] in cluster.accepted(), "the answer's callback")
        assert browser.get("/").status_code == httpx.codes.OK
        assert cluster.count(waiting) >= BACKLOG
        late = cluster.submit("orders", order(1))
        time.sleep(TURN_SECONDS["slow"])  # how much the rest of a turn gets done depends on the machine
    wait_for_status(cluster, late, "approved")
    assert cluster.count(waiting) > BACKLOG / 2, "another workflow's job had to wait for the backlog"
