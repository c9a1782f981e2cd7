import json
import subprocess
import sys

import pytest

from reviewqueue import commands
from reviewqueue.commands import eval as command
from reviewqueue.workflows.grading import grade, labels_from
from reviewqueue.workflows.kinds import get_recipe
from tests import files
from tests.insights.helpers import GOOD, MESSAGE, SORTING

SORTED = [
    {"id": name, "kind": "contract", "settings": SORTING, "input": MESSAGE, "expected": {"category": name}}
    for name in ("billing", "sales")
]


@pytest.fixture
def evaluate(tmp_path, capsys, monkeypatch, ollama):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")  # so that it is put back after `main`
    monkeypatch.setattr(command, "ensure_model", lambda model: run.installed.append(model))
    ollama.default = GOOD

    def run(cases, *options):
        text = cases if isinstance(cases, str) else "".join(json.dumps(case) + "\n" for case in cases)
        (tmp_path / "cases.jsonl").write_text(text)
        status = commands.main(["eval", str(tmp_path / "cases.jsonl"), "--out", str(run.out), *map(str, options)])
        return status, " ".join("".join(capsys.readouterr()).split())

    run.out, run.installed = tmp_path / "results.jsonl", []
    run.results = lambda: [json.loads(line) for line in run.out.read_text().splitlines()]
    return run


def test_results_summary_and_progress(evaluate):
    status, said = evaluate(SORTED)
    assert status == 0
    first = evaluate.results()[0]
    assert (first["id"], first["verdict"], first["output"]) == ("billing", "pass", GOOD)
    assert first.keys() >= {"findings", "origins", "seconds", "prompt_tokens", "output_tokens"}
    assert "Accuracy 1 of 2 (50%) Accuracy of category 1 of 2 (50%) Wrong and passed 1 of 2 (50%)" in said
    assert "Cases: 2 of 2" in said


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ("--min-accuracy=0.5", 0),
        ("--min-accuracy=0.6", 1),
        ("--max-escaped=1", 0),
        ("--max-escaped=0", 1),
        ("--max-review-load=0", 0),
        ("--max-p95=0", 1),
    ],
)
def test_gates(evaluate, gate, status):
    assert evaluate(SORTED, gate)[0] == status


def test_another_model_or_prompt_beside_the_baseline(evaluate, ollama):
    ollama.default = lambda request: {} if request["model"] == "other" else GOOD
    status, said = evaluate(SORTED, "--model", "other", "--prompt", "Guess.", "--compare", "--no-worse")
    assert status == 1
    assert "Review load 0 of 2 (0%) 2 of 2 (100%)" in said
    assert ["Guess." in chat["messages"][0]["content"] for chat in ollama.chats] == [True, True, False, False]
    assert [result["verdict"] for result in evaluate.results()] == ["hold", "hold"]


def test_against_earlier_results(evaluate, ollama):
    evaluate(SORTED)
    ollama.say(GOOD, GOOD | {"category": "sales"})
    status, said = evaluate(SORTED, "--against", evaluate.out, "--no-worse")
    assert status == 0
    assert "Accuracy 1 of 2 (50%) 2 of 2 (100%)" in said
    assert "no result for 1 of the cases" in evaluate([SORTED[0] | {"id": "new"}], "--against", evaluate.out)[1]


@pytest.mark.parametrize("change", [{"verdict": "PASS"}, {"seconds": "slow"}])
def test_earlier_results_that_cannot_be_read_are_refused(evaluate, change):
    evaluate.out.write_text(json.dumps({"id": "billing", "verdict": "pass", "output": GOOD} | change))
    status, said = evaluate(SORTED[:1], "--against", evaluate.out)
    assert status == 2
    assert "line 1: not a result line" in said


def test_repeats_show_what_is_unsteady(evaluate, ollama):
    ollama.say(GOOD, GOOD, GOOD, {})
    assert "1 case did not give the same result" in evaluate(SORTED, "--repeat", 2)[1]
    assert [result["repeat"] for result in evaluate.results()] == [1, 1, 2, 2]


def test_learning_corrects_a_held_case_before_the_next(evaluate):
    case = {"kind": "triage", "input": {"body": "Zebra quartz umbrella."}, "expected": {"category": "sales"}}
    for options, verdicts in (([], ["hold", "hold"]), (["--learn"], ["hold", "pass"])):
        evaluate([case | {"id": 1}, case | {"id": 2}], *options)
        assert [result["verdict"] for result in evaluate.results()] == verdicts
    assert set(evaluate.installed) == {"sentence-transformers/all-MiniLM-L6-v2"}


def test_a_case_that_needs_no_model_starts_none(evaluate, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "connected", None)
    (tmp_path / "a.pdf").write_bytes(files.text_pdf())
    (tmp_path / "b.pdf").write_bytes(b"%PDF-1.4 broken")
    assert evaluate([{"id": name, "kind": "invoice", "input": {"file": name}} for name in ("a.pdf", "b.pdf")])[0] == 0
    assert [result["verdict"] for result in evaluate.results()] == ["pass", "hold"]


@pytest.mark.parametrize("kind", ["contract", "review_reply", "inspection", "faq"])
def test_an_outage_is_never_a_result(evaluate, ollama, kind):
    ollama.fault, recipe = "500", get_recipe(kind)
    status, said = evaluate([{"id": 1, "kind": kind, "settings": recipe.starter_settings, "input": recipe.samples[0]}])
    assert (status, evaluate.results()) == (2, [])
    assert "Ollama answered 500" in said


@pytest.mark.parametrize(
    ("cases", "options", "said"),
    [
        ("", [], "has no cases"),
        ("id,kind\n", [], "line 1: not one JSON object"),
        ([SORTED[1] | {"kind": "poem"}], [], "case sales: There is no kind 'poem'"),
        ([SORTED[0] | {"settings": []}], [], "schema: Field required"),
        ([SORTED[0] | {"expected": "billing"}], [], "expected must be an object"),
        ([{"id": 1, "kind": "invoice", "input": {"file": "gone.pdf"}}], [], "there is no file"),
        ([{"id": 1, "kind": "faq", "input": {}}], [], "question: Field required"),
        ([SORTED[0] | {"expected": {}}], ["--max-escaped=0"], "need labels"),
        (SORTED, ["--compare"], "needs --model or --prompt"),
        (SORTED, ["--no-worse"], "needs --compare or --against"),
    ],
)
def test_a_fault_is_named_before_anything_runs(evaluate, ollama, cases, options, said):
    status, message = evaluate(cases, *options)
    assert status == 2
    assert said in message
    assert not (ollama.chats or evaluate.out.exists())


def test_one_bad_case_costs_no_other_its_result(evaluate):
    status, said = evaluate([SORTED[0], SORTED[1] | {"input": 7}])
    assert status == 2
    assert "1 case could not run" in said
    assert {result["id"]: result["verdict"] for result in evaluate.results()} == {"billing": "pass", "sales": "hold"}


@pytest.mark.parametrize(
    ("field", "label", "value", "right"),
    [
        ("total", "4.6", "4.60", True),
        ("total", 4.6, "4.61", False),
        ("total", "4.60", "four", False),
        ("invoice_number", "007", "7", False),
        ("vendor", "Harbour Stationers", "THE HARBOUR STATIONERS LTD.", True),
        ("vendor", "Harbour Stationers", "Har", False),
        ("vendor", "Harbour Ltd", "Quayside Ltd", False),
        ("due_date", None, None, True),
        ("due_date", None, "None", False),
    ],
)
def test_what_counts_as_right(field, label, value, right):
    assert grade(get_recipe("invoice"), {field: label}, {field: value}) == {field: right}


def test_prose_is_no_label():
    assert labels_from(get_recipe("review_reply"), {"reply": "Thank you."}) == {}


def test_eval_needs_no_django():
    code = "import sys, reviewqueue.commands.eval; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
