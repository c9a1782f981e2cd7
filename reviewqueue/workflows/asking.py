"""Short questions to the chat model, whose answer is one line of a given shape."""

import json
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from guards import Finding, plain_json
from guards.evidence.language import Language
from reviewqueue import config
from reviewqueue.llm.client import Message, ModelUnavailable, TooLong
from reviewqueue.workflows.kinds import Task

# Parts of a shape. They allow no comma to start another thought, and no run of spaces for a stuck model to fill.
# Digits are allowed: denied them, a model writes nonsense in their place, which no guard could catch.
_WORD = "[a-zA-Z0-9à-ÿ_'%]+(-[a-zA-Z0-9]+){0,2}"
SHAPE_PARTS = {"word": _WORD, "words": f"{_WORD}( {_WORD})*"}


class BadAnswer(Exception):
    """The answer is not the line that was asked for. `text` is what came instead."""

    def __init__(self, text: str, finding: Finding) -> None:
        super().__init__(finding.message)
        self.text = text
        self.finding = finding


def conversation(task: Task, instructions: str, examples: Iterable[tuple[str, str]], question: str) -> list[Message]:
    """All but the last message is the same from job to job, so Ollama's prefix cache serves it."""
    messages = [{"role": "system", "content": f"{instructions} {task.guard.settings.prompt}".strip()}]
    for asked, answered in examples:
        answer = json.dumps(answered, ensure_ascii=False)
        messages += [{"role": "user", "content": asked}, {"role": "assistant", "content": answer}]
    return [*messages, {"role": "user", "content": question}]


def ask_line(task: Task, messages: list[Message], pattern: str, max_tokens: int, *, vary: bool = False) -> str:
    """A JSON string costs two tokens more than plain text, and lets a pattern (if not empty) steer every word."""
    schema = {"type": "string", **({"pattern": f"^{pattern}$"} if pattern else {})}
    # Without chance, a second try mostly repeats the first, whatever it is told.
    options: dict[str, Any] = {"temperature": 0.7, "seed": task.rerun * 1000 + len(task.models.calls)} if vary else {}
    # A penalty for repeating would work against copying from the question.
    call = task.models.chat(messages, max_tokens=max_tokens, schema=schema, repeat_penalty=1, **options)
    if call.cut_off:
        raise BadAnswer(call.text, Finding("cut_off", None, "The model's answer was too long and was cut off."))
    try:
        line = plain_json.loads(call.text)
    except plain_json.NotPlainJson:
        line = None
    if not isinstance(line, str):
        raise BadAnswer(call.text, wrong_shape(call.text))
    return line.strip()


def refusal(wording: str, faults: Iterable[Finding]) -> str:
    """What a retry is told. It is not shown its draft, which a small model would copy."""
    return wording.format(reasons=" ".join(fault.message for fault in faults))


def wrong_shape(text: str) -> Finding:
    example = json.dumps(text, ensure_ascii=False)[:200]
    return Finding("type_change", None, "The model's answer is not in the form that was asked for.", value=example)


def no_answer(error: ModelUnavailable | TooLong) -> Finding:
    return Finding("too_long" if isinstance(error, TooLong) else "model_unavailable", None, str(error))


def language_barrier(task: Task, language: Language) -> Finding | None:
    """The default model knows English alone. One that an admin chose is trusted with Chinese too."""
    if language == "zh" and task.models.chat_model.lower().removesuffix(":latest") == config.DEFAULT_CHAT_MODEL.lower():
        return Finding("language", None, "The default model knows only English. Choose another model for Chinese.")
    return None


@cache
def wording(name: str) -> dict[str, Any]:
    """A kind's prompt and templates, from `data/<name>.toml`."""
    return tomllib.loads(files(__package__).joinpath("data", f"{name}.toml").read_text(encoding="utf-8"))
