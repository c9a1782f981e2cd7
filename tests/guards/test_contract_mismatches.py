import json
import subprocess
import sys
from pathlib import Path

import pytest

from guards import Guard, judge

CASES = Path(__file__).parents[1] / "data" / "guard_cases.jsonl"
ITEM = {"type": "object", "required": ["qty"], "properties": {"qty": {"type": "integer", "minimum": 1}}}
SCHEMA = {
    "type": "object",
    "additionalProperties": False,
    "$defs": {"item": ITEM},
    "properties": {
        "items": {"type": "array", "items": {"$ref": "#/$defs/item"}, "maxItems": 2},
        "share": {"anyOf": [{"type": "number", "maximum": 1}, {"type": "null"}]},
        "level": {"enum": ["low", "high"]},
        "tags": {"type": "object", "additionalProperties": {"type": "string"}},
        "free": {"type": "object"},
    },
}


@pytest.mark.parametrize(
    ("output", "guard", "field"),
    [
        ({"items": [{}]}, "missing_key", "items.0.qty"),
        ({"items": [{"qty": "2"}]}, "type_change", "items.0.qty"),
        ({"items": [{"qty": True}]}, "type_change", "items.0.qty"),
        ({"items": [{"qty": 0}]}, "range_drift", "items.0.qty"),
        ({"items": [{"qty": 1}] * 3}, "range_drift", "items"),
        ({"share": 93}, "range_drift", "share"),
        ({"share": "0.9"}, "type_change", "share"),
        ({"level": "High"}, "enum_drift", "level"),
        ({"level": 3}, "type_change", "level"),
        ({"tags": {"a": 1}}, "type_change", "tags.a"),
        ('```json\n{"level": "low"}\n```', "type_change", None),
        ('{"level": "low", "level": "high"}', "type_change", None),
        ([], "type_change", None),
    ],
)
def test_each_mismatch_is_told_apart_once(output, guard, field):
    verdict = judge("contract", {"schema": SCHEMA}, {}, output)
    assert [(finding.guard, finding.field) for finding in verdict.errors] == [(guard, field)]


def test_a_wrong_type_for_an_enum_is_one_mismatch():
    schema = {"properties": {"level": {"type": "string", "enum": ["low"]}}}
    assert [finding.guard for finding in judge("contract", {"schema": schema}, {}, {"level": 3}).errors] == [
        "type_change"
    ]


def test_new_keys_warn_and_are_left_out_but_open_objects_keep_theirs():
    kept = {"tags": {"a": "b"}, "free": {"any": {"thing": 1}}}
    verdict = judge("contract", {"schema": SCHEMA}, {}, {"why": "x", "items": [{"qty": 1, "note": "y"}], **kept})
    assert verdict.passed and verdict.output == {"items": [{"qty": 1}], **kept}
    assert [finding.field for finding in verdict.findings if finding.guard == "new_key"] == ["why", "items.note"]


def test_a_schema_fetches_nothing(tmp_path, receiver):
    (tmp_path / "other.json").write_text("{}")
    for reference in (f"{receiver.url}/other.json", (tmp_path / "other.json").as_uri()):
        with pytest.raises(ValueError, match="another document"):
            Guard("contract", {"schema": {"$ref": reference}})


def test_the_command_gets_every_saved_case_right():
    run = subprocess.run([sys.executable, "-m", "guards", CASES], capture_output=True, text=True, check=True)
    got = {result["id"]: result["verdict"] for result in map(json.loads, run.stdout.splitlines())}
    assert got == {case["id"]: case["want"] for case in map(json.loads, CASES.read_text().splitlines())}


def test_the_command_does_not_pass_an_empty_file(tmp_path):
    (tmp_path / "empty.jsonl").write_text("\n")
    run = subprocess.run([sys.executable, "-m", "guards", tmp_path / "empty.jsonl"], capture_output=True, text=True)
    assert run.returncode == 2 and "has no cases" in run.stderr
