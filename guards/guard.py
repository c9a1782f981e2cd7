"""Judging: first the contract, then the kind's own checks."""

from collections.abc import Mapping
from typing import Any

from guards.checks.contract import Contract
from guards.findings import Candidate, Finding, Verdict
from guards.kinds import Case, get_kind

Context = Mapping[str, Any] | None


class Guard:
    """A kind with its settings, compiled once to judge many outputs. Bad settings or input raise ValueError."""

    def __init__(self, kind: str, settings: Mapping[str, Any] | None = None) -> None:
        self.name = kind
        self.kind = get_kind(kind)
        self.settings = self.kind.settings.model_validate(settings or {})
        self.contract = Contract(self.kind.schema(self.settings))

    def read_input(self, input: Any) -> Any:
        return self.kind.input.model_validate(input)

    def judge(self, input: Any, output: Any, context: Context = None) -> Verdict:
        """`output` is the proposal, or the model's raw text."""
        parsed, context = self.read_input(input), context or {}
        # What the caller already knows needs a person: an unreadable file, a duplicate, a model that is down.
        stopped = [Finding(trouble["guard"], None, trouble["message"]) for trouble in context.get("trouble", ())]
        if stopped and output is None:
            return Verdict(stopped, None)
        proposal, findings = self.contract.check(output)
        if any(finding.severity == "error" for finding in findings):
            return Verdict(stopped + findings, proposal)
        case = Case(self.settings, parsed, proposal, context)
        for check in self.kind.checks:
            findings.extend(check(case))
        return Verdict(stopped + findings, self.kind.finish(case))

    def source(self, input: Any) -> str:
        return self.kind.source(self.read_input(input))

    def evidence(self, input: Any, proposal: Any = None, context: Context = None) -> list[Candidate]:
        return list(self.kind.evidence(Case(self.settings, self.read_input(input), proposal, context or {})))


def judge(kind: str, settings: Mapping[str, Any] | None, input: Any, output: Any, context: Context = None) -> Verdict:
    return Guard(kind, settings).judge(input, output, context)
