"""Does the output fit its JSON Schema? Mismatches are told apart and never repaired."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

import jsonschema_rs

from guards import plain_json
from guards.checks.known_keys import Shape
from guards.findings import NEW_KEY, Finding

MAX_FINDINGS = 50
_MISSING = {"required", "dependentRequired", "dependencies"}
_ENUM = {"enum", "const", "propertyNames"}
_TYPE = {"type", "format", "pattern", "not", "falseSchema", "oneOf", "anyOf"}


def _refuse_remote(uri: str) -> Any:
    raise ValueError(f"a schema may not refer to another document ({uri})")


class Contract:
    def __init__(self, schema: dict[str, Any]) -> None:
        self.schema = schema
        try:
            self._validator = jsonschema_rs.validator_for(schema, retriever=_refuse_remote, validate_formats=True)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            raise ValueError(f"schema: {str(error).splitlines()[0]}") from None
        self._shape = Shape([schema], schema)

    def check(self, output: Any) -> tuple[Any, list[Finding]]:
        """The proposal without its new keys (None if unreadable), and the findings."""
        try:
            proposal = plain_json.parse(output) if isinstance(output, str) else output
            plain_json.require_plain(proposal)
        except plain_json.NotPlainJson as error:
            subject = f"“{error.field}”" if error.path else "The answer"
            raw = _example(output) if isinstance(output, str) else None
            return None, [Finding("type_change", error.field or None, f"{subject} {error.reason}.", value=raw)]
        new: dict[str, Any] = {}
        proposal = self._shape.without_new_keys(proposal, "", new)
        findings = []
        if not self._validator.is_valid(proposal):
            mismatches = islice(self._validator.iter_errors(proposal), MAX_FINDINGS)
            # One to a field: a number where a word belongs fails both `type` and `enum`.
            findings = list({found.field: found for error in mismatches for found in _describe(error)}.values())
        for path, value in list(new.items())[:MAX_FINDINGS]:
            message = f"“{path}” is new and is left out of the result."
            findings.append(Finding(NEW_KEY, path, message, severity="warning", value=_example(value)))
        return proposal, findings


def _example(value: Any) -> str:
    return plain_json.storable(json.dumps(value, ensure_ascii=False)[:200])


def _describe(error: jsonschema_rs.ValidationError) -> Iterator[Finding]:
    keyword, details = error.kind.name, error.kind.as_dict()
    path = [str(part) for part in error.instance_path]
    if keyword in ("anyOf", "oneOf") and (branch := _nearest_branch(error, details.get("context") or [])):
        for inner in branch:
            yield from _describe(inner)
        return
    if keyword in _MISSING:
        missing = ".".join([*path, str(details["property"])])
        yield Finding("missing_key", missing, f"“{missing}” is missing from the answer.")
        return
    guard = "enum_drift" if keyword in _ENUM else "type_change" if keyword in _TYPE else "range_drift"
    if keyword == "enum" and _json_type(error.instance) not in map(_json_type, details["options"]):
        guard = "type_change"
    field = ".".join(path) or None
    subject = f"“{field}”" if field else "The answer"
    yield Finding(guard, field, f"{subject} does not fit: {error.message[:300]}.", value=_example(error.instance))


def _json_type(value: Any) -> type:
    return float if type(value) is int else type(value)


def _nearest_branch(error: jsonschema_rs.ValidationError, branches: list[list[Any]]) -> list[Any]:
    """Of the alternatives, the one of the value's own type: 93 for "0 to 1, or null" is out of range."""
    same_type = [
        branch
        for branch in branches
        if branch and not any(e.kind.name == "type" and e.instance_path == error.instance_path for e in branch)
    ]
    return min(same_type, key=len, default=[]) if all(branches) else []
