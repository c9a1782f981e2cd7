"""Check a model's output against its source. Pure functions: no service, no network, no model."""

from guards.findings import Candidate, Finding, Span, Verdict
from guards.guard import Guard, judge

__all__ = ["Candidate", "Finding", "Guard", "Span", "Verdict", "judge"]
