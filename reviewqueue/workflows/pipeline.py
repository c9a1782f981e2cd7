"""From an input to a verdict. Jobs, `/checks`, shadow runs and `eval` all come through here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from guards import Finding, Guard, Verdict
from reviewqueue import config
from reviewqueue.documents.document import Document
from reviewqueue.documents.reading import read_document
from reviewqueue.llm.client import Call, Models, TooLong, VectorStore
from reviewqueue.llm.install import ensure_in_background
from reviewqueue.workflows.kinds import Json, Memory, Origin, Proposal, Task, get_recipe


@dataclass(frozen=True)
class Outcome:
    proposal: Proposal  # with the whole context that it was judged in
    verdict: Verdict
    origins: dict[str, Origin]
    calls: list[Call]

    @property
    def findings(self) -> list[Finding]:
        return [*self.verdict.findings, *(replace(found, severity="warning") for found in self.proposal.setbacks)]

    @property
    def urgent(self) -> bool:
        return any(finding.urgent for finding in self.findings)

    @property
    def prompt_tokens(self) -> int:
        return sum(call.prompt_tokens for call in self.calls)

    @property
    def output_tokens(self) -> int:
        return sum(call.output_tokens for call in self.calls)


def make_task(
    guard: Guard, input: Json, memory: Memory, store: VectorStore, context: Json | None = None, rerun: int = 0
) -> Task:
    models = Models(guard.settings.model or config.chat_model(), store=store, on_missing=ensure_in_background)
    return Task(guard, guard.read_input(input), models, memory, context or {}, rerun)


def read_file(guard: Guard, data: bytes, read: Callable[..., Document] = read_document) -> tuple[Json, Document]:
    """The input that a file stands for. Raises Unreadable."""
    from_document = get_recipe(guard.name).from_document
    if from_document is None:
        raise ValueError(f"A workflow of kind {guard.name} takes no files.")
    document = read(data, read_xml=getattr(guard.settings, "read_xml", False))
    return from_document(document), document


def run(task: Task) -> Outcome:
    """Raises ModelUnavailable if it is worth trying again later."""
    try:
        return judge(task, get_recipe(task.guard.name).propose(task))
    except TooLong as error:
        return hand_over(task, "too_long", str(error))


def check(task: Task, output: Any) -> Outcome:
    """Judge what the caller's own model wrote."""
    try:
        return judge(task, Proposal(output, context=get_recipe(task.guard.name).context_for(task, output)))
    except TooLong as error:
        return hold(task, Proposal(output), "too_long", str(error))


def hand_over(task: Task, reason: str, message: str) -> Outcome:
    """Hold for a person, with whatever code can read by itself filled in."""
    return hold(task, get_recipe(task.guard.name).unaided(task), reason, message)


def hold(task: Task, proposal: Proposal, reason: str, message: str) -> Outcome:
    """The reason goes into the context, so that a replay holds the job too."""
    reasons = [*proposal.context.get("trouble", ()), *trouble(reason, message)["trouble"]]
    return judge(task, replace(proposal, context=proposal.context | {"trouble": reasons}))


def trouble(reason: str, message: str) -> Json:
    """A context in which no output passes."""
    return {"trouble": [{"guard": reason, "message": message}]}


def judge(task: Task, proposal: Proposal) -> Outcome:
    proposal = replace(proposal, context=task.context | proposal.context)
    verdict = task.guard.judge(task.input, proposal.output, proposal.context)
    fields = verdict.output if isinstance(verdict.output, dict) else {}
    origins = proposal.origins or dict.fromkeys(fields, "model")
    computed = [name for name in get_recipe(task.guard.name).computed if name in fields]
    return Outcome(proposal, verdict, {**origins, **dict.fromkeys(computed, "rule")}, task.models.calls)
