"""Running labelled cases through the same code as a job, with no database."""

import time
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from guards import Finding, Guard, Verdict
from guards.cases import explain, guard_for
from reviewqueue.llm.client import MemoryStore
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Decision, Json, Memory, Task, get_recipe


@dataclass
class Evaluator:
    folder: Path  # where the cases' files are
    model: str = ""
    learn: bool = False
    vectors: MemoryStore = field(default_factory=MemoryStore)
    memories: dict[Guard, Memory] = field(default_factory=lambda: defaultdict(Memory))

    def run(self, case: Json) -> Json:
        """One result line. Raises ModelUnavailable."""
        started = time.monotonic()
        try:
            task = self._task(case)
        except (OSError, ValueError) as error:
            held = Verdict([Finding("unreadable", None, explain(error))], None)
            unread = {"output": None, "origins": {}, "seconds": 0, "prompt_tokens": 0, "output_tokens": 0}
            return {"id": case["id"], **held.as_dict(), **unread}
        outcome = pipeline.run(task)
        seconds = time.monotonic() - started
        if self.learn and not outcome.verdict.passed:
            self._correct(task, outcome, case.get("expected") or {})
        return {
            "id": case["id"],
            "verdict": outcome.verdict.verdict,
            "findings": [finding.as_dict() for finding in outcome.findings],
            "output": outcome.verdict.output,
            "origins": outcome.origins,
            "seconds": round(seconds, 4),
            "prompt_tokens": outcome.prompt_tokens,
            "output_tokens": outcome.output_tokens,
            "raw": [call.text for call in outcome.calls],
        }

    def _task(self, case: Json) -> Task:
        if self.model:
            case = case | {"settings": {**(case.get("settings") or {}), "model": self.model}}
        guard, input, context = guard_for(case), case["input"], {}
        if isinstance(input, dict) and "file" in input and get_recipe(guard.name).from_document:
            input, document = pipeline.read_file(guard, (self.folder / input["file"]).read_bytes())
            context = document.context()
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
