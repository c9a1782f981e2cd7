"""What one attempt, or one decision, adds to its day's counts.

jobs        all, automatic, held, fallback, with_tokens     tokens      read, written
seconds     by step of `counts.time_step`                   origin      fields or notes, by origin
held_by     jobs by guard                                   digest      jobs by the model's digest
value:F     jobs by the value of the watched field F

drift       jobs by kind of mismatch, `any` and `new_key`   sighted     jobs by "guard field"
sighted:D   the same, of the model with digest D            instead:F   jobs with a new key beside a missing F
cost:F      of the jobs with the new key F: with_tokens, tokens, its characters, and those of the rest

decided     all, audit_right, audit_wrong, corrected        wait        by step of `counts.time_step`
reviewed    decided jobs by the guard that held them        unchanged   those approved as they stood
"""

import json
import re
from collections import Counter
from typing import Any

from guards.findings import CONTRACT_MISMATCHES, NEW_KEY
from reviewqueue.insights.tally.counts import Key, time_step
from reviewqueue.jobs.models import Tray
from reviewqueue.workflows.kinds import get_recipe
from reviewqueue.workflows.versions import compiled

DRIFT_GUARDS = (*CONTRACT_MISMATCHES, NEW_KEY)
ATTEMPT_COLUMNS = (
    *("id", "job_id", "version_id", "created_at", "verdict", "fallback", "output", "origins"),
    *("digest", "prompt_tokens", "output_tokens", "seconds"),
)
FINDING_COLUMNS = ("id", "attempt_id", "guard", "field", "severity", "value")
EVENT_COLUMNS = ("type", "data", "created_at", "job__version_id", "job__reasons", "job__attempt__created_at")
LONGEST_KEY = 100
MOST_RENAMED = 3
_LIST_POSITION = re.compile(r"\.\d+(?=\.|$)|^\d+\.")


def of_work(attempt: Any, findings: list[Any]) -> Counter[Key]:
    """`attempt` and `findings` are rows of the columns above."""
    guard = compiled(attempt.version_id).guard
    recipe, passed = get_recipe(guard.name), attempt.verdict == "pass"
    errors = {finding.guard for finding in findings if finding.severity == "error"}
    amounts = Counter(("origin", origin) for name, origin in attempt.origins.items() if name not in recipe.computed)
    amounts.update(("held_by", name) for name in errors)
    amounts.update(
        {
            ("jobs", "all"): 1,
            ("jobs", "automatic"): passed and not (recipe.always_review or guard.settings.review_all),
            ("jobs", "held"): not passed,
            ("jobs", "fallback"): attempt.fallback,
            ("jobs", "with_tokens"): attempt.output_tokens > 0,
            ("tokens", "read"): attempt.prompt_tokens,
            ("tokens", "written"): attempt.output_tokens,
            ("seconds", time_step(attempt.seconds)): 1,
            ("digest", attempt.digest): bool(attempt.digest),
        }
    )
    if isinstance(attempt.output, dict) and errors.isdisjoint(CONTRACT_MISMATCHES):
        for field in recipe.watched(guard.settings):
            if (value := attempt.output.get(field)) is not None:
                amounts[f"value:{field}", value_key(value)] = 1
    return +amounts


def value_key(value: Any) -> str:
    """Text as it is, after a quotation mark. A number to two digits, after "=" if that is exact and else after "~"."""
    is_amount = isinstance(value, str) and re.fullmatch(r"-?\d{1,15}\.\d+", value)  # money is a decimal string
    if is_amount or type(value) in (int, float):
        rounded = float(f"{float(value):.2g}")
        return f"{'=' if rounded == float(value) else '~'}{rounded:.15g}"
    return '"' + (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))[:LONGEST_KEY]


def sighting_key(finding: Any) -> str:
    return f"{finding.guard} {field_name(finding.field)}"


def field_name(path: str | None) -> str:
    """The third item's quantity and the fourth's are one field."""
    return _LIST_POSITION.sub("", path or "")[:LONGEST_KEY]


def of_drift(attempt: Any, findings: list[Any]) -> Counter[Key]:
    """Whatever the severity: a mismatch that a retry or a template made up for is drift too."""
    drifted = [finding for finding in findings if finding.guard in DRIFT_GUARDS]
    keys = {("drift", finding.guard) for finding in drifted}
    keys |= {("drift", "any") for finding in drifted if finding.guard != NEW_KEY}
    for measure in ("sighted", f"sighted:{attempt.digest}") if attempt.digest else ("sighted",):
        keys |= {(measure, sighting_key(finding)) for finding in drifted}
    missing = {field_name(finding.field) for finding in drifted if finding.guard == "missing_key"}
    new = {field_name(finding.field): finding.value or "" for finding in drifted if finding.guard == NEW_KEY}
    if len(missing) <= MOST_RENAMED and len(new) <= MOST_RENAMED:
        keys |= {(f"instead:{gone}", come) for gone in missing for come in new}
    amounts = Counter(keys)
    for field, value in list(new.items())[:MOST_RENAMED]:
        cost = {
            "with_tokens": int(attempt.output_tokens > 0),
            "tokens": attempt.prompt_tokens + attempt.output_tokens,
            "characters": len(f'"{field}": {value}, '),
            "rest": len(json.dumps(attempt.output, ensure_ascii=False)),
        }
        amounts.update({(f"cost:{field}", name): amount for name, amount in cost.items()})
    return +amounts


def of_decision(event: Any) -> Counter[Key]:
    tray = event.data.get("tray")
    unchanged = event.type != "rejected" and not event.data.get("changes")
    if tray == Tray.AUDIT:
        return Counter([("decided", "audit_right" if unchanged else "audit_wrong")])
    if not tray or tray == Tray.UNPOSTED:
        return Counter([("decided", "corrected")] if event.type != "confirmed" else [])
    waited = (event.created_at - (event.job__attempt__created_at or event.created_at)).total_seconds()
    keys = [("decided", "all"), ("wait", time_step(waited))]
    if tray == Tray.QUARANTINED:
        guards = [guard for guard in event.job__reasons if guard != NEW_KEY]
        keys += [("reviewed", guard) for guard in guards] + [("unchanged", guard) for guard in guards if unchanged]
    return Counter(keys)
