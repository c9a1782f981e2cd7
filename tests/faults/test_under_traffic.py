"""Each fault strikes a stream of jobs and decisions.

With FAULT_JOBS=1000 the run is long: that many jobs in all, longer faults, and the product's default times.
"""

import math
import os
import signal
import time
from collections import defaultdict

import pytest
import redis
from standardwebhooks import Webhook

from tests.faults.cluster import WORKERS, Cluster
from tests.faults.traffic import Traffic
from tests.receiver import Receiver
from tests.stack import SHORT_TIMES, until

LONG_RUN = int(os.environ.get("FAULT_JOBS") or 0)
FAULT_SECONDS = 20 if LONG_RUN else 2
RESUME_SECONDS = 60

# A fault is a generator: what precedes its `yield` begins it, and what follows ends it.


def worker_killed_in_a_job(cluster):
    lost = cluster.count("jobs_event WHERE type = 'worker_lost'")
    with cluster.model_held() as asked:
        until(asked.is_set, "a job to reach the model")
        cluster.kill("slow-worker", *WORKERS)
    yield
    until(lambda: cluster.count("jobs_event WHERE type = 'worker_lost'") > lost, "the job to be taken back")


def worker_killed_in_a_delivery(cluster):
    cluster.receiver.delay, before = 10, len(cluster.receiver.calls)
    until(lambda: len(cluster.receiver.calls) > before, "a callback to reach the receiver")
    cluster.kill("quick-worker", *WORKERS)
    cluster.receiver.delay = 0
    yield


def web_server_killed(cluster):
    cluster.kill("web", "web-1")
    yield


def scheduler_killed(cluster):
    cluster.kill("scheduler", "scheduler-1")
    yield


def redis_flushed(cluster):
    with redis.Redis.from_url(cluster.redis.url) as client:
        for _ in range(20):
            client.flushall()
            time.sleep(0.05)
    yield


def redis_restarted(cluster):
    os.kill(cluster.redis.process.pid, signal.SIGKILL)
    yield
    cluster.redis.revive()


def postgres_restarted(cluster):
    cluster.postgres.process.stop()
    yield
    cluster.postgres.revive()


def postgres_crashed(cluster):
    os.kill(cluster.postgres.process.pid, signal.SIGKILL)
    yield
    cluster.postgres.revive()


def ollama(fault):
    def strike(cluster):
        cluster.set_ollamas(fault)
        yield
        cluster.set_ollamas(None)

    return pytest.param(strike, id=f"ollama_{fault}")


def receiver(name, **behaviour):
    def strike(cluster):
        vars(cluster.receiver).update(behaviour)
        yield
        vars(cluster.receiver).update(status=200, delay=0)

    return pytest.param(strike, id=f"receiver_{name}")


def receiver_down(cluster):
    stopped = cluster.receiver
    stopped.stop()
    yield
    cluster.receiver = Receiver(stopped.server_port)
    cluster.receiver.calls[:0] = stopped.calls


FAULTS = [
    worker_killed_in_a_job,
    worker_killed_in_a_delivery,
    web_server_killed,
    scheduler_killed,
    redis_flushed,
    redis_restarted,
    postgres_restarted,
    postgres_crashed,
    *map(ollama, ["down", "hang", "500", "missing", "cut_off"]),
    receiver("slow", delay=FAULT_SECONDS + 1),
    receiver("404", status=404),
    receiver("503", status=503),
    receiver_down,
]
JOBS_PER_FAULT = math.ceil(LONG_RUN / len(FAULTS)) or 10


@pytest.fixture(scope="module")
def traffic(tmp_path_factory):
    times = {} if LONG_RUN else SHORT_TIMES | {"REVIEWQUEUE_MODEL_TIMEOUT": 1.5}
    with Cluster(tmp_path_factory.mktemp("cluster"), **times) as cluster, cluster.browser() as browser:
        yield Traffic(cluster, browser)


@pytest.mark.parametrize("fault", FAULTS)
def test_nothing_is_lost_or_doubled(traffic, fault):
    cluster = traffic.cluster

    def all_is_delivered():
        time.sleep(0.2)
        is_received = traffic.sent.keys() <= cluster.accepted().keys()
        return is_received and not cluster.count("delivery_delivery WHERE status = 'pending'")

    with traffic.flowing(JOBS_PER_FAULT, 1.3 * FAULT_SECONDS) as finish_sending:
        time.sleep(FAULT_SECONDS / 4)
        for _ in fault(cluster):
            time.sleep(FAULT_SECONDS)
            ended = time.monotonic()
        finish_sending()
        until(all_is_delivered, "every job to be delivered")
        caught_up_after = time.monotonic() - ended

    print(f"{len(traffic.sent)} jobs so far; caught up {caught_up_after:.1f} s after the fault")
    assert caught_up_after < RESUME_SECONDS
    check_the_books(cluster, traffic.sent)


def check_the_books(cluster, sent):
    jobs = {str(job.id): job for job in cluster.sql("SELECT id, status, revision FROM jobs_job")}
    assert jobs.keys() == sent.keys()
    decisions = "SELECT job_id FROM jobs_event WHERE type IN ('passed', 'approved', 'rejected', 'confirmed')"
    assert sorted(str(event.job_id) for event in cluster.sql(decisions)) == sorted(sent)
    assert not cluster.count("delivery_delivery WHERE status <> 'delivered'")
    assert not cluster.count("jobs_finding WHERE guard = 'crashed'")
    assert cluster.count("jobs_event WHERE type = 'approved'") and cluster.count("jobs_event WHERE type = 'rejected'")

    secrets = dict(cluster.sql("SELECT slug, secret FROM workflows_workflow"))
    tries = defaultdict(set)
    for call in cluster.receiver.calls:
        tries[call.job["id"]].add((call.headers["webhook-id"], call.body))
    assert {len(distinct) for distinct in tries.values()} == {1}, "a repeat differed in its id or its body"
    for call in cluster.receiver.calls[-JOBS_PER_FAULT:]:  # older signatures have expired
        Webhook(secrets[call.job["workflow"]]).verify(call.body, call.headers)

    for id, delivered in cluster.accepted().items():
        assert (delivered["status"], delivered["revision"]) == (jobs[id].status, 1)
        if delivered["workflow"] == "orders" and delivered["status"] == "approved":
            assert delivered["result"] == {"number": sent[id]}
