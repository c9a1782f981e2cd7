"""Running labelled cases through the same code as a job, with no database."""

import time
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from guards import Finding, Guard, Verdict
from guards.cases import explain, guard_for
from reviewqueue.insights.measuring import Prepare, measure
from reviewqueue.insights.scoring import Trial
from reviewqueue.llm.client import MemoryStore
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.grading import grade
from reviewqueue.workflows.kinds import Decision, Json, Memory, Task, get_recipe

_OF_THE_SAVED_OUTPUT = ("trouble", "origins")  # in an exported context, these say nothing about a new run


def check_case(case: Json, folder: Path) -> None:
    """Raises ValueError for a fault of the case file, which is no result of the pipeline."""
    guard = guard_for(case)
    for name in ("expected", "context"):
        if not isinstance(case.get(name) or {}, dict):
            raise ValueError(f"{name} must be an object")
    if (file := _file_of(case, folder)) is None:
        guard.read_input(case["input"])
    elif not file.is_file():
        raise ValueError(f"there is no file {file}")


def _file_of(case: Json, folder: Path) -> Path | None:
    names_file = isinstance(case["input"], dict) and "file" in case["input"]
    return folder / str(case["input"]["file"]) if names_file and get_recipe(case["kind"]).from_document else None


def not_run(case: Json, reason: str, error: ValueError) -> Json:
    held = Verdict([Finding(reason, None, explain(error))], None)
    nothing: Json = {"output": None, "origins": {}, "seconds": 0, "prompt_tokens": 0, "output_tokens": 0}
    return {"id": case["id"], **held.as_dict(), **nothing}


def trial_of(case: Json, result: Json) -> Trial:
    marks = grade(get_recipe(case["kind"]), case.get("expected") or {}, result.get("output"))
    costs: list[Any] = [result.get(name) or 0 for name in ("seconds", "prompt_tokens", "output_tokens")]
    return Trial(result["verdict"] == "pass", marks, *costs)


@dataclass
class Evaluator:
    folder: Path  # where the cases' files are
    prepare: Prepare = lambda model: None
    learn: bool = False
    vectors: MemoryStore = field(default_factory=MemoryStore)
    memories: dict[Guard, Memory] = field(default_factory=lambda: defaultdict(Memory))

    def run(self, case: Json) -> Json:
        """One result line, for a case that `check_case` accepts. Raises ModelUnavailable."""
        started = time.monotonic()
        try:
            task = self._task(case)
        except ValueError as error:  # a job with this file would be held too
            return not_run(case, "unreadable", error)
        reading_seconds = time.monotonic() - started
        outcome, seconds = measure(task, self.prepare)
        if self.learn and not outcome.verdict.passed and case.get("expected"):
            self._correct(task, outcome, case["expected"])
        return {
            "id": case["id"],
            "verdict": outcome.verdict.verdict,
            "findings": [finding.as_dict() for finding in outcome.findings],
            "output": outcome.verdict.output,
            "origins": outcome.origins,
            "seconds": round(reading_seconds + seconds, 4),
            "prompt_tokens": outcome.prompt_tokens,
            "output_tokens": outcome.output_tokens,
            "raw": [call.text for call in outcome.calls],
        }

    def _task(self, case: Json) -> Task:
        guard, input = guard_for(case), case["input"]
        context = {key: value for key, value in (case.get("context") or {}).items() if key not in _OF_THE_SAVED_OUTPUT}
        if file := _file_of(case, self.folder):
            input, document = pipeline.read_file(guard, file.read_bytes())
            context |= document.context()
        return pipeline.make_task(guard, input, self.memories[guard], self.vectors, context)

    def _correct(self, task: Task, outcome: pipeline.Outcome, expected: Json) -> None:
        """Stand in for the reviewer: approve the proposal with the labelled fields put right."""
        recipe, proposed, context = get_recipe(task.guard.name), outcome.verdict.output, outcome.proposal.context
        corrected: Any = recipe.settle((proposed if isinstance(proposed, dict) else {}) | expected)
        verdict = task.guard.judge(task.input, corrected, context)
        if verdict.breaks_contract:
            return
        lessons = dict(task.memory.lessons)
        for lesson in recipe.learn(Decision(task.guard, task.input, proposed, verdict.output, context, task.memory)):
            lessons.pop(lesson.key, None)
            if lesson.data is not None:
                lessons[lesson.key] = lesson.data
        self.memories[task.guard] = replace(task.memory, lessons=lessons)
