"""One short model call for each note, so that a bad note costs only itself a retry and then a template."""

from dataclasses import replace
from typing import Any

from guards import Finding
from guards.evidence.words import Phrases, sentences
from guards.kinds.inspection import MAX_NOTE, PARTS, Input, Issue, note_findings
from reviewqueue.llm.client import ModelUnavailable, TooLong
from reviewqueue.workflows import asking
from reviewqueue.workflows.kinds import Json, Origin, Proposal, Recipe, Task

_LIMITS = ("threshold", "expected", "limit", "maximum", "minimum")


def _check_type(issue: Issue) -> dict[str, Any]:
    wording = asking.wording("inspection")
    fitting = (known for known in wording["checks"] if Phrases(known["names"]).find(issue.check))
    return next(fitting, wording["default"])


def _template(task: Task, issue: Issue) -> Json:
    settings = task.guard.settings
    if own := settings.templates.get(issue.check) or settings.templates.get("default"):
        return own.model_dump()
    return dict(zip(PARTS, _check_type(issue)[settings.language], strict=True))


def _report(task: Task, written: dict[str, Json], setbacks: list[Finding]) -> Proposal:
    issues = {str(issue.id): issue for issue in task.input.issues}
    notes = [{"id": issue.id, **(written.get(id) or _template(task, issue))} for id, issue in issues.items()]
    origins: dict[str, Origin] = {id: "model" if id in written else "template" for id in issues}
    return Proposal({"notes": notes}, origins, {"origins": origins}, setbacks, fallback=len(written) < len(issues))


def propose(task: Task) -> Proposal:
    if barrier := asking.language_barrier(task, task.guard.settings.language):
        return _report(task, {}, [barrier])
    written: dict[str, Json] = {}
    setbacks: list[Finding] = []
    for issue in task.input.issues:
        try:
            if note := _write(task, issue, setbacks):
                written[str(issue.id)] = note
        except TooLong as error:
            setbacks.append(replace(asking.no_answer(error), field=f"notes.{issue.id}"))
        except ModelUnavailable as error:  # the other notes do not each wait for it in turn
            setbacks.append(asking.no_answer(error))
            break
    return _report(task, written, setbacks)


def _write(task: Task, issue: Issue, setbacks: list[Finding]) -> Json | None:
    """None if both tries fail. What was wrong with each is added to `setbacks`."""
    wording = asking.wording("inspection")[task.guard.settings.language]
    shape = wording["shape"].format(**asking.SHAPE_PARTS)
    refusal = ""
    for _ in range(2):
        question = f"{_question(issue)}\n\n{refusal}".strip()
        messages = asking.conversation(task, wording["instructions"], wording["examples"], question)
        try:
            # A retry is not left to chance: nobody reads a note before it goes, and a template beats a ramble.
            note = _split(asking.ask_line(task, messages, shape, 48, vary=bool(task.rerun)))
            faults = list(note_findings(issue.model_dump(), note))
        except asking.BadAnswer as bad:
            faults = [bad.finding]
        if not faults:
            return note
        setbacks += [replace(fault, field=f"notes.{issue.id}", spans=()) for fault in faults]
        refusal = asking.refusal(wording["retry"], faults)
    return None


def _split(draft: str) -> Json:
    parts = sentences(draft)
    if len(parts) < len(PARTS) or len(draft) > MAX_NOTE:
        raise asking.BadAnswer(draft, asking.wrong_shape(draft))
    return {"cause": draft[: parts[0].end], "action": draft[parts[1].start :]}


def _question(issue: Issue) -> str:
    """Code compares the figures: a small model cannot, and each digit costs it a token."""
    facts = {name: value for name, value in issue.facts.items() if name != "severity"}
    side = ""
    if figures := [facts[name] for name in _LIMITS if isinstance(facts.get(name), int | float)]:
        actual = facts.get("actual")
        if isinstance(actual, int | float) and not min(figures) <= actual <= max(figures):
            is_floor = not facts.keys().isdisjoint(("threshold", "expected", "minimum"))
            side = "too high" if actual > max(figures) else "too low" if is_floor else "near the limit"
            facts = {name: value for name, value in facts.items() if name not in ("actual", "unit", *_LIMITS)}
    problem = _check_type(issue).get("means", "{check} {side}").format(check=issue.check, side=side).strip()
    return "; ".join([problem, *(f"{name} {value}" for name, value in facts.items())]).replace("_", " ")


def settle(proposal: Json) -> Json:
    """Without what code adds, which would otherwise describe the notes as they were before an edit."""
    notes = proposal.get("notes")
    if isinstance(notes, list):
        notes = [{k: v for k, v in note.items() if k != "origin"} if isinstance(note, dict) else note for note in notes]
    return {"notes": notes}


def headline(input: Input, output: Any) -> str:
    checks = ", ".join(dict.fromkeys(issue.check for issue in input.issues))
    return f"{len(input.issues)} issue{'s' * (len(input.issues) != 1)}: {checks}"[:120] if checks else "No issues"


RECIPE = Recipe(
    title="Inspection notes",
    description="Writes a likely cause and a safe next step for each problem that your own checks have found.",
    propose=propose,
    unaided=lambda task: _report(task, {}, []),
    headline=headline,
    settle=settle,
    grading={"notes": None},
    parts=lambda output: {str(note["id"]): {part: note[part] for part in PARTS} for note in output["notes"]},
    samples=[
        {
            "issues": [
                {
                    "id": "A",
                    "check": "freshness",
                    "table": "bookings",
                    "actual": 130,
                    "threshold": 45,
                    "unit": "minutes",
                },
                {
                    "id": "B",
                    "check": "null_ratio",
                    "table": "guests",
                    "column": "city",
                    "actual": 0.2,
                    "threshold": 0.05,
                },
            ]
        },
        {"issues": [{"id": "A", "check": "heartbeat", "service": "printer", "status": "hung, needs a restart"}]},
    ],
)
