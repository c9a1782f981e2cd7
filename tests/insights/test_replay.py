import json
import subprocess
import sys
from pathlib import Path

import pytest

from guards.cases import read_cases
from guards.kinds import NAMES
from reviewqueue.accounts.models import Role
from reviewqueue.insights import saved
from reviewqueue.insights.replay import replay
from reviewqueue.jobs import decisions
from reviewqueue.jobs.intake import Upload
from reviewqueue.operations.erasure import erase
from reviewqueue.workflows.kinds import get_recipe
from reviewqueue.workflows.versions import activate, add_version
from tests import files
from tests.insights.helpers import GOOD, MESSAGE, signed_in, text_of
from tests.jobs_helper import check_job, run_job

CASES = list(read_cases(Path(__file__).parents[1] / "data" / "guard_cases.jsonl"))


def exported(user, workflow, query=""):
    response = signed_in(user).get(f"/workflows/{workflow.slug}/cases.jsonl{query}")
    return b"".join(response.streaming_content).decode()


@pytest.mark.parametrize("kind", NAMES)
def test_the_live_version_and_the_exported_cases_give_each_stored_verdict(kind, make_workflow, ollama, admin, tmp_path):
    recipe, cases = get_recipe(kind), [case for case in CASES if case["kind"] == kind]
    workflow = make_workflow(kind, cases[0].get("settings") or recipe.starter_settings)
    for case in cases:
        check_job(workflow, case["input"], case["output"])
    for ollama.fault, ollama.default in ((None, "not JSON"), (None, '"Thank you."'), ("too_long", "")):
        for sample in recipe.samples:
            run_job(workflow, sample)
    ollama.fault = None
    if recipe.from_document:
        run_job(workflow, file=Upload("a.pdf", files.text_pdf()))
    stored = dict(workflow.jobs.values_list("id", "attempt__verdict"))
    assert set(stored.values()) == {"pass", "hold"}

    calls = len(ollama.chats), len(ollama.embedded)
    replayed = replay(workflow.live, seconds=600)
    assert (replayed.jobs, replayed.changes) == (len(stored), [])
    assert calls == (len(ollama.chats), len(ollama.embedded))

    (path := tmp_path / "cases.jsonl").write_text(exported(admin, workflow, "?all"))
    lines = subprocess.run([sys.executable, "-m", "guards", path], capture_output=True, check=True).stdout.splitlines()
    assert {line["id"]: line["verdict"] for line in map(json.loads, lines)} == {str(id): v for id, v in stored.items()}


@pytest.fixture
def decided(make_workflow, ollama):
    """A triage whose threshold of 0.8 missed one error, caught one and raised one false alarm."""
    workflow = make_workflow("triage", {"threshold": 0.8})
    for number, (confidence, category) in enumerate([(0.85, "sales"), (0.5, "sales"), (0.7, "billing"), (0.88, None)]):
        message = {"subject": f"Mail {number}", "body": "I was charged twice on my invoice, please refund the payment."}
        job = check_job(workflow, message, {"category": "billing", "confidence": confidence})
        if category:
            decisions.approve(job, {"category": category}, actor="ann", learn=False)
    return workflow


def test_a_draft_stands_beside_the_live_version(decided, admin):
    def proof(threshold):
        draft = add_version(decided, {"threshold": threshold})
        return text_of(signed_in(admin).get(f"/workflows/triage/versions/{draft.number}/proof/"))

    stricter, looser = proof(0.9), proof(0.4)
    assert "Errors caught 1 2 Errors missed 1 0 False alarms 1 1 Held in all 2 4" in stricter
    assert "Mail 0 Error caught" in stricter
    assert "Mail 3 Held" in stricter
    assert "Errors caught 1 0 Errors missed 1 2 False alarms 1 0" in looser
    assert "lets more of the known errors through" in looser
    assert "Mail 1 Error missed Mail 2 Rightly passes" in looser


def test_jobs_of_an_older_version_are_judged_by_the_live_one_too(decided):
    first = decided.live
    activate(add_version(decided, {"threshold": 0.9}))
    assert replay(first, seconds=600).rows()[0] == ("Errors caught", 2, 1)


def test_a_result_that_changes_while_it_still_passes_is_listed(decided):
    draft = add_version(decided, {"actions": {"billing": "tell_accounts"}})
    assert [change.why for change in replay(draft, seconds=600).changes] == [
        "action: route_to_billing → tell_accounts"
    ] * 2


def test_decisions_export_as_labels(decided, admin):
    cases = [json.loads(line) for line in exported(admin, decided).splitlines()]
    assert [(case["want"], case["expected"]) for case in cases] == [
        ("pass", {"category": "billing"}),
        ("hold", {"category": "sales"}),
        ("hold", {"category": "sales"}),
    ]


def test_every_job_is_read_once_but_no_sample_or_erased_one(sorting, monkeypatch):
    monkeypatch.setattr(saved, "BATCH", 2)
    jobs = [check_job(sorting, MESSAGE, GOOD) for _ in range(6)]
    check_job(sorting, MESSAGE, GOOD, is_sample=True)
    erase(jobs[0], actor="ann")
    sorting.jobs.update(updated_at=jobs[0].created_at)
    assert sorted(job.id for job in saved.newest_first(saved.judged_jobs(sorting))) == sorted(j.id for j in jobs[1:])
    cut_short = replay(sorting.live, seconds=0)
    assert (cut_short.jobs, cut_short.complete) == (1, False)


@pytest.mark.parametrize("path", ["cases.jsonl", "versions/1/proof/", "versions/1/shadow/"])
def test_only_the_workflows_admin_may_look(sorting, make_user, path):
    people = [make_user("owner", sorting, Role.ADMIN), make_user("teammate", sorting), make_user("outsider")]
    answers = [signed_in(user).get(f"/workflows/sorting/{path}", headers={"HX-Request": "true"}) for user in people]
    assert [answer.status_code for answer in answers] == [200, 403, 404]


def test_a_broken_contract_is_an_error_although_the_approval_mends_it(make_workflow, ollama):
    workflow = make_workflow("triage")
    job = check_job(workflow, {"body": "I was charged twice."}, GOOD | {"confidence": 93})
    decisions.approve(job, job.output, actor="ann")
    assert replay(workflow.live, seconds=600).live == {"held": 1, "caught": 1}
