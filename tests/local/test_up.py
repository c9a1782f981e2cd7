import json
import re
import signal
import socket
import subprocess

import psutil
import pytest

from guards.kinds import NAMES
from reviewqueue.local.process import wait_for
from tests.files import INVOICE
from tests.stack import Stack, until


def family_of(command):
    return psutil.Process(command.process.pid).children(recursive=True)


def survivors(processes):
    return [process for process in processes if process.is_running() and process.status() != psutil.STATUS_ZOMBIE]


@pytest.fixture
def private(tmp_path):
    """`up` starts PostgreSQL and Redis itself."""
    with Stack(tmp_path, DATABASE_URL=None, REDIS_URL=None) as stack:
        yield stack


def test_demo_prints_what_a_newcomer_needs_and_ctrl_c_stops_everything(private):
    demo = private.up("demo")
    assert f"Address   {private.url}/" in demo.output

    curl = re.search(r"curl .*", demo.output)[0]
    job = json.loads(subprocess.check_output(f"{curl} --silent --noproxy '*'", shell=True))
    assert (job["status"], job["result"]["total"]) == ("approved", "48.00")

    with private.browser() as browser:
        assert browser.get("/", follow_redirects=True).is_success

    demo.wait_to_say("The sample jobs are sent")
    judged = """
        SELECT DISTINCT kind FROM jobs_job JOIN workflows_workflow AS w ON w.id = workflow_id
        WHERE idempotency_key LIKE 'sample-%' AND attempt_id IS NOT NULL"""
    until(lambda: {row.kind for row in private.sql(judged)} == set(NAMES), "a sample of each kind to be judged")

    family = family_of(demo)
    listening = [found.laddr.ip for process in survivors(family) for found in _listeners(process)]
    assert set(listening) == {"127.0.0.1"}
    assert demo.stop(signal.SIGINT) == 0
    assert wait_for(lambda: not survivors(family), 5)
    assert "Traceback" not in demo.output


def _listeners(process):
    try:
        return [found for found in process.net_connections() if found.status == psutil.CONN_LISTEN]
    except psutil.Error:  # it has just ended, or is PostgreSQL's and this is root without every capability
        return []


def test_up_restarts_what_dies_refuses_a_twin_and_survives_its_own_kill(private):
    first = private.up()
    job = private.submit("invoice", {"text": "\n".join(INVOICE)}, wait=60)

    twin = private.run("up", "--port", private.port + 1, check=False)
    assert twin.returncode == 1
    assert "already running" in twin.stderr and "REVIEWQUEUE_HOME" in twin.stderr

    for process in (private.postgres.process, private.redis.process, private.child("web")):
        killed = process.pid
        psutil.Process(killed).kill()
        until(lambda process=process, killed=killed: process.pid != killed and process.is_running(), "a restart")

    orphans = [private.child(name).pid for name in ("web", "slow-worker", "quick-worker")]
    orphans = [psutil.Process(pid) for pid in orphans]
    first.stop(signal.SIGKILL)
    second = private.up(REVIEWQUEUE_CONDA_CHANNEL=(private.folder / "no-network").as_uri())
    assert not survivors(orphans)
    assert "Password  " not in second.output and "password admin" in second.output
    assert private.job(job["id"]) == job
    assert private.submit("faq", {"question": "How much is the Pro plan?"}, wait=60)["status"] != "queued"

    until(lambda: private.run("doctor", check=False).returncode == 0, "the doctor to find all well")
    assert second.stop() == 0
    assert not private.postgres.process.is_running() and not private.redis.process.is_running()


def test_a_busy_port_says_what_to_do(private):
    with socket.create_server(("127.0.0.1", private.port)):
        done = private.run("up", "--port", private.port, check=False)
    assert done.returncode == 1
    assert f"Port {private.port} is already in use" in done.stderr and "--port" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_wrong_setting_stops_the_start_and_is_named(private):
    nowhere = f"postgresql://127.0.0.1:{private.port}/x"
    for name, value in {"REVIEWQUEUE_CONTEXT": "8k", "DATABASE_URL": nowhere, "REVIEWQUEUE_HOME": __file__}.items():
        done = private.run("up", "--port", private.port, check=False, **{name: value})
        assert done.returncode == 1 and name in done.stderr and "Traceback" not in done.stderr


def test_the_doctor_names_a_fix_for_each_service_and_no_password(private):
    private.ollama.fault = "missing"
    nowhere = f"secret-word@127.0.0.1:{private.port}"
    done = private.run("doctor", check=False, DATABASE_URL=f"postgresql://me:{nowhere}/x")
    assert done.returncode == 1
    failures = dict(re.findall(r"FAIL  (\w+): .*\n +Fix: (.*)", done.stdout))
    assert list(failures) == ["PostgreSQL", "Redis", "Models"]
    assert "DATABASE_URL" in failures["PostgreSQL"] and " up`" in failures["Redis"]
    assert "secret-word" not in done.stdout + done.stderr
