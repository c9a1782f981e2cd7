"""Judging saved outputs again under another version's settings, with no model call."""

import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple
from uuid import UUID

from guards import Verdict
from reviewqueue.insights.saved import DECIDED, Saved, judged_jobs, newest_first
from reviewqueue.jobs.wording import in_plain_words
from reviewqueue.workflows.kinds import Json, Recipe
from reviewqueue.workflows.models import Version
from reviewqueue.workflows.versions import compiled

# By whether the proposal was wrong, and the verdict.
_OUTCOMES = {(True, "hold"): "caught", (True, "pass"): "missed", (False, "hold"): "false_alarms"}
_TITLES = {
    (True, "hold"): "Error caught",
    (True, "pass"): "Error missed",
    (False, "hold"): "False alarm",
    (False, "pass"): "Rightly passes",
    (None, "hold"): "Held",
    (None, "pass"): "Passes",
}
_ROWS = {"caught": "Errors caught", "missed": "Errors missed", "false_alarms": "False alarms", "held": "Held in all"}


class Change(NamedTuple):
    job_id: UUID
    headline: str
    live: str
    draft: str
    was_wrong: bool | None
    why: str

    @property
    def title(self) -> str:
        if self.live == self.draft:
            return "Another result"
        return _TITLES[self.was_wrong, self.draft]

    @property
    def tone(self) -> str:
        if self.was_wrong is None or self.live == self.draft:
            return ""
        return "success" if self.was_wrong == (self.draft == "hold") else "error"

    @property
    def rank(self) -> tuple[bool, bool, bool]:
        """What got worse comes first, and what would now get out before what would be held."""
        return self.tone != "error", self.live == self.draft, self.draft != "pass"


@dataclass
class Replay:
    jobs: int = 0
    labelled: int = 0
    complete: bool = True
    live: Counter[str] = field(default_factory=Counter)  # held, caught, missed, false_alarms
    draft: Counter[str] = field(default_factory=Counter)
    changes: list[Change] = field(default_factory=list)  # of the verdict, or of a result that passes both

    def rows(self) -> list[tuple[str, int, int]]:
        known = _ROWS if self.labelled else ["held"]
        return [(_ROWS[name], self.live[name], self.draft[name]) for name in known]


def replay(draft: Version, *, seconds: float) -> Replay:
    """Jobs that a person decided come first, then the others, each newest first, for as long as `seconds` allow."""
    workflow, found, stop_at = draft.workflow, Replay(), time.monotonic() + seconds
    recipe, jobs = workflow.recipe, judged_jobs(workflow)
    for saved in chain(newest_first(jobs.filter(DECIDED)), newest_first(jobs.exclude(DECIDED))):
        if found.jobs and time.monotonic() > stop_at:
            found.complete = False
            break
        _compare(found, recipe, saved, workflow.live_id or draft.id, draft.id)
    found.changes.sort(key=lambda change: change.rank)
    return found


def _compare(found: Replay, recipe: Recipe, saved: Saved, live_id: int, draft_id: int) -> None:
    draft, was_wrong = _judge(draft_id, saved), saved.was_wrong(recipe)
    live_verdict, live_output = saved.verdict, saved.proposal
    if saved.version_id != live_id:
        live = draft if live_id == draft_id else _judge(live_id, saved)
        live_verdict, live_output = live.verdict, live.output
    found.jobs += 1
    found.labelled += was_wrong is not None
    for figures, verdict in ((found.live, live_verdict), (found.draft, draft.verdict)):
        figures["held"] += verdict == "hold"
        if was_wrong is not None and (outcome := _OUTCOMES.get((was_wrong, verdict))):
            figures[outcome] += 1
    if live_verdict != draft.verdict:
        why = in_plain_words(draft.errors[0], compiled(draft_id).guard.contract.schema) if draft.errors else ""
    elif draft.passed and draft.output != live_output:
        why = result_change(live_output, draft.output)
    else:
        return
    found.changes.append(Change(saved.id, saved.headline, live_verdict, draft.verdict, was_wrong, why))


def _judge(version_id: int, saved: Saved) -> Verdict:
    return compiled(version_id).guard.judge(saved.input, saved.raw_output, saved.context)


def result_change(before: object, after: object) -> str:
    old: Json = before if isinstance(before, dict) else {"result": before}
    new: Json = after if isinstance(after, dict) else {"result": after}
    changed = [name for name in old | new if old.get(name) != new.get(name)]
    return "; ".join(f"{name}: {old.get(name, '–')!s:.80} → {new.get(name, '–')!s:.80}" for name in changed[:3])
