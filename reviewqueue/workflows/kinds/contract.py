"""The model fills in the workflow's own JSON Schema, once: a broken answer is held as it came."""

import json
from functools import partial
from typing import Any

from guards.checks.grounded_fields import as_text
from guards.kinds.contract import Input, Settings
from reviewqueue import config
from reviewqueue.llm.client import ModelUnavailable
from reviewqueue.workflows.kinds import Proposal, Recipe, Task
from reviewqueue.workflows.pipeline import trouble

INSTRUCTIONS = "Read the input and answer with JSON that fits the schema. Use only what the input says."
MAX_WATCHED = 20


def propose(task: Task) -> Proposal:
    settings: Settings = task.guard.settings
    schema = json.dumps(settings.schema, ensure_ascii=False, separators=(",", ":"))
    messages = [
        {"role": "system", "content": "\n".join(filter(None, [INSTRUCTIONS, settings.prompt, f"Schema: {schema}"]))},
        {"role": "user", "content": as_text(task.input.content)},
    ]
    ask = partial(task.models.chat, messages, max_tokens=config.context_size() // 4)
    try:
        call = ask(schema=settings.schema or "json")
    except ModelUnavailable as error:
        if "invalid JSON schema" not in str(error):
            raise
        call = ask(schema="json")  # Ollama cannot enforce every valid schema; the guards still do
    if call.cut_off:
        return Proposal(call.text, context=trouble("cut_off", "The model ran out of room before it had finished."))
    return Proposal(call.text)


def headline(input: Input, output: Any) -> str:
    return as_text(input.content).strip() or "Empty input"


def watched(settings: Settings) -> list[str]:
    """Fields with few values or with numbers; free text has no spread worth watching."""
    return [
        name
        for name, field in settings.schema.get("properties", {}).items()
        if isinstance(field, dict) and ("enum" in field or field.get("type") in ("boolean", "integer", "number"))
    ][:MAX_WATCHED]


RECIPE = Recipe(
    title="Your own schema",
    description="Turns any input into JSON of your design, and holds whatever does not fit it.",
    propose=propose,
    headline=headline,
    watched=watched,
    starter_settings={
        "prompt": "List the items that the customer orders. The priority is high only if they are in a hurry.",
        "schema": {
            "type": "object",
            "required": ["items", "priority"],
            "properties": {
                "items": {
                    "type": "array",
                    "minItems": 1,
                    "items": {
                        "type": "object",
                        "required": ["name", "qty"],
                        "properties": {"name": {"type": "string"}, "qty": {"type": "integer", "minimum": 1}},
                    },
                },
                "priority": {"enum": ["low", "high"]},
            },
        },
        "grounded": ["items.name", "items.qty"],
    },
    samples=[
        {"text": "Please send three chairs and 2 desks. It is urgent."},
        {"text": "We would like some more of the usual, whenever it suits you."},
    ],
)
