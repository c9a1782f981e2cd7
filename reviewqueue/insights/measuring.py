"""Running one input in order to measure it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from reviewqueue.llm.client import Call, Message, Models, ModelUnavailable, Vectors
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Task

T = TypeVar("T")
Prepare = Callable[[str], object]


@dataclass
class _WatchedModels(Models):
    prepare: Prepare = lambda model: None
    seconds_preparing: float = 0
    outage: ModelUnavailable | None = None  # of the last call

    def chat(self, messages: list[Message], **options: Any) -> Call:
        return self._watch(self.chat_model, lambda: Models.chat(self, messages, **options))

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._watch(self.embedding_model, lambda: Models.embed(self, texts))

    def _watch(self, model: str, call: Callable[[], T]) -> T:
        self.outage, started = None, time.monotonic()
        try:
            self.prepare(model)
            self.seconds_preparing += time.monotonic() - started
            return call()
        except ModelUnavailable as error:
            self.outage = error
            raise


def measure(task: Task, prepare: Prepare = lambda model: None) -> tuple[pipeline.Outcome, float]:
    """The outcome and its seconds. `prepare` is told of each model before it is called, and is not timed.

    Raises ModelUnavailable even where a job would make do with a template: an outage says nothing about a prompt.
    """
    models, started = _WatchedModels(**vars(task.models), prepare=prepare), time.monotonic()
    outcome = pipeline.run(replace(task, models=models))
    if models.outage:
        raise models.outage
    return outcome, time.monotonic() - started - models.seconds_preparing
