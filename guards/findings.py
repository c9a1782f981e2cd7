"""What the guards hand back: candidates, findings and the verdict."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

CONTRACT_MISMATCHES = ("missing_key", "type_change", "enum_drift", "range_drift")
NEW_KEY = "new_key"


class Span(NamedTuple):
    """Code points `start` to `end` of the source text, or of the proposal's field named by `where`."""

    start: int
    end: int
    where: str = "source"


@dataclass(frozen=True, slots=True)
class Candidate:
    """A place in the text that supports `value` (as the contract spells it) for `field`."""

    field: str
    value: Any
    span: Span
    label: str = ""


@dataclass(frozen=True, slots=True)
class Finding:
    """One doubt. `guard` names the reason for counting; `message` says it to a shop owner."""

    guard: str
    field: str | None
    message: str
    spans: tuple[Span, ...] = ()
    severity: Literal["error", "warning"] = "error"
    value: str | None = None  # the offending raw value as JSON, for the drift page
    urgent: bool = False  # a person should see this now

    def as_dict(self) -> dict[str, Any]:
        return {
            "guard": self.guard,
            "field": self.field,
            "severity": self.severity,
            "message": self.message,
            "spans": [span._asdict() for span in self.spans],
            "value": self.value,
        }


@dataclass(frozen=True, slots=True)
class Verdict:
    """`output` is the proposal less its new keys, plus what code adds; None if it could not be read."""

    findings: list[Finding]
    output: Any

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def passed(self) -> bool:
        return not self.errors

    @property
    def verdict(self) -> Literal["pass", "hold"]:
        return "pass" if self.passed else "hold"

    @property
    def breaks_contract(self) -> bool:
        return any(finding.guard in CONTRACT_MISMATCHES for finding in self.errors)

    def as_dict(self) -> dict[str, Any]:
        return {"verdict": self.verdict, "findings": [finding.as_dict() for finding in self.findings]}
